"""Which messages a table should have, and what each should show.

A message is sent or edited only when its key changes, and its key comes from its draft.
"""

from collections.abc import Callable, Hashable, Iterator
from functools import partial

from bot.publishing.amendments import keeps_being_deleted
from bot.publishing.overload import Overload, Shed
from bot.publishing.pressure import Pressure
from bot.tables.guests import turn_occasion
from bot.tables.model import Table
from bot.tables.paces import HOUR, is_slow
from bot.tables.posts import CALL, PING, TABLE, AnySlot, HandPost, Post, Posts, dm, notice, panel
from cogs.delivery.notices import call_for, notice_for
from cogs.delivery.transport import EDITABLE_FOR
from cogs.delivery.wanted import NOTHING, Wanted, guest_takes_dms, is_watching, takes_dms
from cogs.game_ui.ui import GameUIs
from cogs.messages.calls import ping_draft
from cogs.messages.draft import Draft
from cogs.messages.guests import guest_table_draft, turn_dm_draft, with_more
from cogs.messages.hand import HandContext, hand_draft
from cogs.messages.table import table_draft
from cogs.messages.trouble import obstacle_text
from games.words import in_language


class Planner:
    def __init__(
        self, uis: GameUIs, pressure: Pressure, overload: Overload, now: Callable[[], float]
    ) -> None:
        self._uis, self._pressure, self._overload, self._now = uis, pressure, overload, now
        # The publisher asks several times about one version of a table.
        self._drafts: dict[int, tuple[Table, dict[Hashable, Draft]]] = {}

    def release(self, table_id: int) -> None:
        self._drafts.pop(table_id, None)

    def wanted(
        self, table: Table, posts: Posts, among: Callable[[AnySlot], bool] = lambda slot: True
    ) -> dict[AnySlot, Wanted]:
        wants = ((slot, plan()) for slot, plan in self._plans(table, posts) if among(slot))
        return {slot: w for slot, w in wants if w and (w.draft or _in_use(posts[slot]))}

    def _plans(
        self, table: Table, posts: Posts
    ) -> Iterator[tuple[AnySlot, Callable[[], Wanted | None]]]:
        """Most urgent first: the hand of the player to act, and last of all the table."""
        to_act = table.to_act
        for seat in sorted(table.people, key=lambda index: index != to_act):
            if (user_id := table.seats[seat].user_id) is None:
                continue
            if table.match:
                yield dm(user_id), partial(self._dm, table, posts, seat, user_id)
                if (own := panel(user_id)) in posts and self._is_live(posts[own]):
                    yield own, partial(self.panel, table, posts, seat, posts[own])
            yield notice(user_id), partial(_notice, table, posts, seat)
        if not table.venue.bot_can_post:
            if self._is_live(posts[TABLE]):  # if not, the next press catches it up
                yield TABLE, partial(self.table, table, posts)
        elif table.venue.is_shared and table.ending != "gone":
            yield PING, partial(self._ping, table, posts)
            yield CALL, partial(self.call, table, posts)
            if table.is_open or TABLE in posts:
                yield TABLE, partial(self.table, table, posts)

    def _drafted(self, table: Table, key: Hashable, language: str, make: partial[Draft]) -> Draft:
        known, drafts = self._drafts.get(table.id, (None, {}))
        if known is not table:
            drafts = {}
            self._drafts[table.id] = table, drafts
        key = key, len(self._uis.icons)
        if key not in drafts:
            with in_language(language):
                drafts[key] = make()
        return drafts[key]

    def table(self, table: Table, posts: Posts) -> Wanted:
        deleted = keeps_being_deleted(posts[TABLE])
        make = partial(table_draft, table, self._uis, deleted)
        draft, token = self._drafted(table, deleted, table.language, make), posts[TABLE].token
        if table.venue.bot_can_post:
            return Wanted(draft)
        call, until = self.call(table, posts).draft, token.expires_at if token else 0
        with in_language(table.language):
            return Wanted(guest_table_draft(draft, table, call, until), repost=False)

    def call(self, table: Table, posts: Posts) -> Wanted:
        with in_language(table.language):
            return call_for(table, posts)

    def _is_live(self, post: Post) -> bool:
        return post.token is not None and post.token.expires_at > self._now()

    def panel(self, table: Table, posts: Posts, seat: int, post: HandPost) -> Wanted:
        # It cannot notify, so it tells a guest of their turn only while they are looking at it.
        latest = posts.with_post(panel(table.seats[seat].user_id or 0), post)
        guests_turn = seat == table.waiting_for and not table.venue.bot_can_post
        telling = guests_turn and is_watching(table, latest, seat)
        occasion = turn_occasion(table) if telling else ""
        return self.hand(table, posts, seat, post)._replace(occasion=occasion, repost=False)

    def hand(self, table: Table, posts: Posts, seat: int, post: HandPost) -> Wanted:
        # It changes style only with an edit that is due anyway, or a secret move could set one off.
        if post.shows and seat != table.waiting_for:
            as_it_is = self._hand(table, posts, seat, post, post.following)
            if as_it_is.draft and post.shows.startswith(as_it_is.draft.key):
                return as_it_is
        return self._hand(table, posts, seat, post, self._follows(table, seat, post))

    def _hand(
        self, table: Table, posts: Posts, seat: int, post: HandPost, following: bool
    ) -> Wanted:
        own = table.seats[seat]
        context = HandContext(following, post.next_game, keeps_being_deleted(posts[TABLE]))
        make = partial(self._hand_draft, table, seat, context)
        # A waiting hand is only ever edited. Whoever has something to tap must get it.
        repost = table.solo or seat == table.waiting_for or own.presence == "away"
        occasion = _hand_occasion(table, seat) or post.announced
        if not occasion and post.message_id is None:
            occasion = "deal"
        draft = self._drafted(table, (seat, context), own.language, make)
        return Wanted(draft, occasion, repost, following)

    def closer_look(self, table: Table, posts: Posts, seat: int, picked: str | None) -> Draft:
        context = HandContext(table_deleted=keeps_being_deleted(posts[TABLE]), picked=picked)
        with in_language(table.seats[seat].language):
            return self._hand_draft(table, seat, context)

    def _hand_draft(self, table: Table, seat: int, context: HandContext) -> Draft:
        draft = hand_draft(table, seat, self._uis, context)
        guest = table.venue.is_shared and not table.venue.bot_can_post
        return with_more(draft, table) if guest and not context.picked else draft

    def _follows(self, table: Table, seat: int, post: HandPost) -> bool:
        """Whether a waiting hand is edited at each turn, which only a crowd cannot afford."""
        if table.solo or not table.is_open or seat == table.waiting_for:
            return True
        crowded = self._pressure.high or self._overload.sheds(Shed.WAITING_HANDS)
        if is_slow(table.pace) or not table.seats[seat].playing or crowded:
            return False
        editable = post.message_id is None or self._now() < post.sent_at + EDITABLE_FOR
        return editable or self._is_live(post)

    def _dm(self, table: Table, posts: Posts, seat: int, user_id: int) -> Wanted | None:
        post = posts[dm(user_id)]
        if not table.is_open and dm(user_id) not in posts:
            return None
        if takes_dms(table, posts, seat):
            return self.hand(table, posts, seat, post)
        if post.refused_at is None or not table.venue.bot_can_post:
            return NOTHING
        try_again = table.seats[seat].by_dm and self._now() - post.refused_at >= HOUR
        return (
            self.hand(table, posts, seat, post) if try_again and seat == table.waiting_for else None
        )

    def _ping(self, table: Table, posts: Posts) -> Wanted:
        if table.is_open and table.obstacles:
            with in_language(table.language):
                return Wanted(Draft(obstacle_text(table)), " ".join(table.obstacles))
        seat = _pinged_seat(table, posts)
        if seat is None:
            return NOTHING
        occasion = f"turn {table.called_on_turn}, reminder {table.reminders}"
        if table.solo and table.pace == "none":
            occasion = "explanation"
        own = table.seats[seat]
        refused = posts[dm(own.user_id or 0)].refused_at is not None
        explain = refused and dict(posts[PING].explained).get(seat, occasion) == occasion
        with in_language(own.language):
            draft = ping_draft(table, seat, explain)
        return Wanted(draft, occasion, explains_to=seat if explain else None)


def _in_use(post: Post) -> bool:
    return post.message_id is not None or post.late


def _hand_occasion(table: Table, seat: int) -> str:
    presence = table.seats[seat].presence
    if table.is_open and presence == "away":
        return "away"
    if presence == "left":
        return ""
    alone = table.solo and not is_slow(table.pace)  # one panel, edited in place
    if not table.is_open:
        return "" if alone else "end"
    if table.restored and table.restored.turn == table.turns:
        return f"restored {table.restored.at}"
    return turn_occasion(table) if seat == table.waiting_for and not alone else ""


def _notice(table: Table, posts: Posts, seat: int) -> Wanted:
    with in_language(table.seats[seat].language):
        return (notice_for if table.venue.bot_can_post else _guest_notice)(table, posts, seat)


def _guest_notice(table: Table, posts: Posts, seat: int) -> Wanted:
    """A DM for one who can be DMed, unless they are at their panel."""
    if seat != table.waiting_for or table.solo or not guest_takes_dms(table, posts, seat):
        return NOTHING
    if (
        is_watching(table, posts, seat)
        and posts[notice(table.seats[seat].user_id or 0)].message_id is None
    ):
        return NOTHING
    return Wanted(turn_dm_draft(table), turn_occasion(table), repost=False)


def _pinged_seat(table: Table, posts: Posts) -> int | None:
    """Whom the channel must call, because a DM will not reach them."""
    if not table.venue.bot_can_post or table.status != "playing":
        return None
    if table.solo and table.pace == "none":  # no pings, bar the one that explains closed DMs
        (seat,) = table.people
        closed = table.seats[seat].by_dm and not takes_dms(table, posts, seat)
        return seat if closed else None
    waiting = table.waiting_for
    if waiting is None:
        return None
    stuck = posts[dm(table.seats[waiting].user_id or 0)].stuck
    return waiting if stuck or not takes_dms(table, posts, waiting) else None
