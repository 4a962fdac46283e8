"""Which of a table's messages are out of date, and what each should show.

A message is sent or edited only when its key changes, and its key comes from its draft. Drafting is
the costly part, so a message is drafted only when something that its reader can see has changed.
"""

from collections.abc import Callable, Iterator
from dataclasses import fields
from functools import partial
from operator import attrgetter

from cachetools import LRUCache

from bot.publishing.amendments import keeps_being_deleted
from bot.publishing.posts import (
    CALL,
    TABLE,
    AnySlot,
    HandState,
    MessageStates,
    Slot,
    dm,
    notice,
    panel,
)
from bot.tables.model import Table
from bot.tables.parts import Heard, Venue, is_slow
from cogs.delivery.sender import NO_MESSAGE, DesiredMessage
from cogs.delivery.transport import EDITABLE_FOR
from cogs.game_ui.ui import GameUIs
from cogs.messages.draft import Draft
from cogs.messages.nameless import with_nameless
from cogs.messages.text_only import for_reader
from cogs.tables.board import table_draft
from cogs.tables.hand import HandContext, hand_draft
from cogs.tables.notices import hand_key
from cogs.tables.reach import LostChannelReach, Reach, Reaches, ThreadlessReach, may_begin_messages
from games.words import in_language

_TABLES_REMEMBERED = 2500
_CHANGE_MID_TURN = ("version", "step", "hint", "match", "touched_at")
_steady_fields = attrgetter(*(f.name for f in fields(Table) if f.name not in _CHANGE_MID_TURN))


class Planner:
    def __init__(self, uis: GameUIs, reaches: Reaches, now: Callable[[], float]) -> None:
        self._uis, self._reaches, self._now = uis, reaches, now
        # For each open table's drafts, this holds what the reader could see, and the draft's key.
        self._drafted = LRUCache[int, dict[AnySlot, tuple[object, str]]](_TABLES_REMEMBERED)

    def reach_of(self, venue: Venue) -> Reach:
        reach = self._reaches[venue.kind]
        if venue.channel_lost == "no_thread":
            return ThreadlessReach()
        return LostChannelReach(reach) if venue.channel_lost else reach

    def heard(self, table: Table, posts: MessageStates) -> Heard:
        seat = table.waiting_for
        return "told" if seat is None else self.reach_of(table.venue).heard(table, posts, seat)

    def outdated(
        self, table: Table, posts: MessageStates, among: Callable[[AnySlot], bool] = lambda _: True
    ) -> dict[AnySlot, DesiredMessage]:
        if not table.is_open:  # With no live token, a guest table closes without a last draft.
            self._drafted.pop(table.id, None)
        found = {}
        for slot in filter(among, self._slots(table, posts)):
            post = posts[slot]
            desired = None if self._is_level(table, posts, slot) else self._plan(table, posts, slot)
            in_use = post.message_id is not None or post.late
            if desired and desired.key != post.shows and (desired.draft or in_use):
                found[slot] = desired
        return found

    def may_be_urgent(self, table: Table, posts: MessageStates, slot: AnySlot) -> bool:
        seat, post = table.seat_of(slot.user_id), posts[slot]
        if slot.role != "dm" or seat is None:
            return slot != TABLE  # The public table never notifies anyone.
        return seat == table.waiting_for or hand_key(table, seat) not in ("", post.announced)

    def is_shown(self, table: Table, posts: MessageStates, slot: AnySlot) -> bool:
        """Whether the public table or a hand is up to date."""
        level = self._is_level(table, posts, slot)
        return level or self.draft(table, posts, slot).key == posts[slot].shows

    def _slots(self, table: Table, posts: MessageStates) -> Iterator[AnySlot]:
        """The hand of the player to act comes first, and the table last."""
        to_act, now = table.to_act, self._now()
        for seat in sorted(table.people, key=lambda index: index != to_act):
            if (user_id := table.seats[seat].user_id) is None:
                continue
            if table.match and (may_begin_messages(table, now) or dm(user_id) in posts):
                yield dm(user_id)
            if table.match and posts[panel(user_id)].live_token(now):
                yield panel(user_id)
            yield notice(user_id)
        yield from self.reach_of(table.venue).public_slots(table, posts, now)

    def _plan(self, table: Table, posts: MessageStates, slot: AnySlot) -> DesiredMessage | None:
        """None leaves the message as it is."""
        reach, seat = self.reach_of(table.venue), table.seat_of(slot.user_id) or 0
        match slot.role:
            case "dm" if not (
                reach.takes_dms(table, posts, seat)
                or reach.retries_dms(table, posts, seat, self._now())
            ):
                return NO_MESSAGE if posts[slot].refused_at is None else None
            case "notice" | "call" if self._posts_erased(table, posts):
                return NO_MESSAGE
            case "notice" | "call" | "ping":
                return self._message(table, posts, slot)
        return self.draft(table, posts, slot)

    def _posts_erased(self, table: Table, posts: MessageStates) -> bool:
        """Whether an old table's messages were erased, so that it must not repeat its news."""
        noted = posts.table or posts.dm
        return not (noted or table.rematch.is_offered or may_begin_messages(table, self._now()))

    def draft(self, table: Table, posts: MessageStates, slot: AnySlot) -> DesiredMessage:
        """Return the public table or a hand, whether or not it has changed."""
        desired = self._message(table, posts, slot)
        if table.is_open:
            known = self._drafted.setdefault(table.id, {})
            known[slot] = self._visible(table, posts, slot), desired.key
        return desired

    def preview(
        self, table: Table, posts: MessageStates, slot: Slot[HandState], picked: str | None
    ) -> Draft:
        """Return a hand as it is with that move picked."""
        seat, post = table.require_seat(slot.user_id), posts[slot]
        deleted = keeps_being_deleted(posts[TABLE])
        context = HandContext(self._follows(table, seat, post), post.next_game, deleted, picked)
        redraft = partial(self._hand_draft, table, seat, context)
        return with_nameless(redraft(), redraft)

    def _message(self, table: Table, posts: MessageStates, slot: AnySlot) -> DesiredMessage:
        def redraft() -> Draft | None:
            return self._compose(table, posts, slot).draft

        desired = self._compose(table, posts, slot)
        if desired.draft is None:
            return desired
        return desired._replace(draft=with_nameless(desired.draft, redraft))

    def _compose(self, table: Table, posts: MessageStates, slot: AnySlot) -> DesiredMessage:
        reach = self.reach_of(table.venue)
        match slot.role:
            case "table":
                with in_language(table.language):
                    deleted = keeps_being_deleted(posts[TABLE])
                    draft = table_draft(table, self._uis, reach.lobby_note(), deleted)
                    return reach.table_message(draft, table, posts)
            case "notice":
                seat = table.seat_of(slot.user_id) or 0
                with in_language(table.seats[seat].language):
                    desired = reach.notice(table, posts, seat)
                    words = desired.draft and for_reader(desired.draft, table.seats[seat].text_only)
                    return desired._replace(draft=words)
            case "call":
                with in_language(table.language):
                    return reach.call(table, posts)
            case "ping":
                return reach.ping(table, posts)
        return self._hand(table, posts, slot)

    def _hand(self, table: Table, posts: MessageStates, slot: Slot[HandState]) -> DesiredMessage:
        seat, post = table.seat_of(slot.user_id) or 0, posts[slot]
        acting, following = seat == table.waiting_for, self._follows(table, seat, post)
        context = HandContext(post.following, post.next_game, keeps_being_deleted(posts[TABLE]))
        # It changes style only with an edit that is due anyway, or a secret move could set one off.
        if following == post.following or acting or not post.shows:
            context = context._replace(following=following)
        draft = self._hand_draft(table, seat, context)
        if following != context.following and not post.shows.startswith(draft.key):
            context = context._replace(following=following)
            draft = self._hand_draft(table, seat, context)
        if slot.role == "panel":
            key, repost = self.reach_of(table.venue).panel_key(table, posts, seat), False
        else:
            key = hand_key(table, seat, post.sent_at) or post.announced
            key = key or ("" if post.message_id else "deal")
            # A waiting hand is only ever edited. Whoever has something to tap must get it.
            repost = table.solo or acting or table.seats[seat].presence == "away"
        return DesiredMessage(draft, key, repost, acting, context.following)

    def _hand_draft(self, table: Table, seat: int, context: HandContext) -> Draft:
        with in_language(table.seats[seat].language):
            draft = hand_draft(table, seat, self._uis, context)
            placing = context.picked and seat == table.waiting_for
            return draft if placing else self.reach_of(table.venue).hand_draft(draft, table)

    def _follows(self, table: Table, seat: int, post: HandState) -> bool:
        """Whether a hand is edited at each turn, and is not a dated snapshot."""
        if table.solo or not table.is_open or seat == table.waiting_for:
            return True
        if is_slow(table.pace) or not table.seats[seat].playing:
            return False
        editable = post.message_id is None or self._now() < post.sent_at + EDITABLE_FOR
        return editable or bool(post.live_token(self._now()))

    def _is_level(self, table: Table, posts: MessageStates, slot: AnySlot) -> bool:
        """Whether it still shows its last draft, and its reader can see no change since."""
        visible, key = self._drafted.get(table.id, {}).get(slot, (None, None))
        if visible is None or key != posts[slot].shows:
            return False
        return visible == self._visible(table, posts, slot)

    def _visible(self, table: Table, posts: MessageStates, slot: AnySlot) -> object:
        """Return all that a reader's draft depends on, or None if nobody is to act.

        For those who wait, it leaves out what a move changes before the turn ends.
        """
        seat, match = table.seat_of(slot.user_id), table.match
        if match is None or table.waiting_for is None:
            return None
        around = posts[TABLE].deletions, posts[CALL].announced, posts[dm(slot.user_id)].refused_at
        if seat == table.waiting_for:
            return table.version, around, len(self._uis.icons)
        seen = table.turns, match.view(seat), next(match.turns_back(seat), None)
        return _steady_fields(table), seen, around, len(self._uis.icons)
