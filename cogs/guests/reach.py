"""Reaching players in a chat where the bot can only answer taps.

Nothing else can post there, so the table uses the response to the next tap whenever it has news.
A turn's news may reach nobody for a while, and then its clock must not run.
"""

import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from math import inf

import discord
from cachetools import TTLCache

from bot.errors import StorageError
from bot.publishing import amendments
from bot.publishing.posts import CALL, TABLE, AnySlot, MessageStates, notice, panel
from bot.tables.lobby import close_lobby
from bot.tables.model import Table
from bot.tables.parts import Heard, Pace
from bot.tables.service import TableService
from bot.times import DAY, MINUTE
from cogs.delivery.hidden import Cause, cause_of, cause_text, try_plainer_next
from cogs.delivery.refusals import is_lasting, is_unusual, refusal_text
from cogs.delivery.response import Response
from cogs.delivery.sender import NO_MESSAGE, DesiredMessage
from cogs.delivery.transport import FAILURES, TOKEN_LIFE
from cogs.delivery.venues import absence
from cogs.game_ui.ui import GameUIs
from cogs.guests.buttons import (
    full_version_text,
    guest_table_draft,
    hidden_lobby_draft,
    moved_draft,
    show_again_draft,
    turn_dm_draft,
    with_more,
)
from cogs.messages.draft import Draft
from cogs.tables.notices import turn_key
from cogs.tables.reach import Reach, TableAction, accepts_dms, is_watching
from cogs.tables.responder import Responder
from games.words import in_language, tr

# A token with less life than this is swapped for that of any press on the table.
_FRESH_TOKEN = TOKEN_LIFE - 3 * MINUTE
# Once Discord has hidden someone's reply, their taps carry no news for this long.
_REST: dict[Cause, float] = {
    "slowmode": MINUTE,
    "content": 10 * MINUTE,
    "permission": 30 * MINUTE,
    "unknown": 10 * MINUTE,
}


@dataclass(frozen=True)
class GuestReach(Reach):
    tables: TableService
    uis: GameUIs
    # For a chat and a person, this holds why their last reply was hidden, and until when to rest.
    _hidden: TTLCache[tuple[int, int], tuple[Cause, float]] = field(
        default_factory=lambda: TTLCache(inf, DAY, time.monotonic)
    )

    def public_slots(self, table: Table, posts: MessageStates, now: float) -> Sequence[AnySlot]:
        return (TABLE,) if posts[TABLE].live_token(now) else ()  # If not, the next tap updates it.

    def notice(self, table: Table, posts: MessageStates, seat: int) -> DesiredMessage:
        """Whoever can be DMed is told of their turn that way, unless they are at their panel."""
        if seat != table.waiting_for or table.solo or not accepts_dms(table, posts, seat):
            return NO_MESSAGE
        unsent = posts[notice(table.seats[seat].user_id or 0)].message_id is None
        if unsent and _needs_no_call(table, posts, seat):
            return NO_MESSAGE
        return DesiredMessage(turn_dm_draft(table), turn_key(table), repost=False)

    def call(self, table: Table, posts: MessageStates) -> DesiredMessage:
        """An old table has no news. Erasing a player also erases the note of what it has told."""
        call = super().call(table, posts)
        is_old = not (table.is_recent(self.tables.now()) or table.rematch.is_offered)
        return NO_MESSAGE if is_old and call.is_news(posts[CALL]) else call

    def table_message(self, draft: Draft, table: Table, posts: MessageStates) -> DesiredMessage:
        call, token = self.call(table, posts).draft, posts[TABLE].token
        draft = guest_table_draft(draft, table, call, token.expires_at if token else 0)
        return DesiredMessage(draft, repost=False)

    def hand_draft(self, draft: Draft, table: Table) -> Draft:
        return with_more(draft, table)

    def panel_key(self, table: Table, posts: MessageStates, seat: int) -> str:
        """An edit tells nobody, but a panel that answers its player's own tap does."""
        return turn_key(table) if seat == table.waiting_for else ""

    def heard(self, table: Table, posts: MessageStates, seat: int) -> Heard:
        user_id = table.seats[seat].user_id or 0
        heard = posts[panel(user_id)].announced, posts[notice(user_id)].announced
        return "told" if turn_key(table) in heard else "untold"

    def usual_pace(self, servers_pace: Pace) -> Pace:
        return "none"

    def lobby_note(self) -> str:
        return tr("Anyone here can join, with nothing to install. Only you will see your hand.")

    async def use_response(self, responder: Responder, response: Response, table: Table) -> None:
        await self._use(responder, response, table, only_for_news=not response.can_follow_up)

    async def _use(
        self, responder: Responder, response: Response, table: Table, only_for_news: bool
    ) -> None:
        """Take the response if the table needs it. The cog's own reply then has to follow it."""
        pressed = response.pressed if response.pressed_in_public else None
        # The channel's open table may by now be a rematch of this one.
        latest = await responder.store.readable_in(table.channel_id)
        latest = latest or await responder.store.load(table.id)
        if latest is None or latest.venue.bot_can_post:
            return
        table, pressed = latest, pressed if latest.id == table.id else None
        posts = await responder.publisher.posts(table.id)
        post, calls = posts[TABLE], self._calls_owed(table, posts, response.user_id)
        _, rests_until = self._hidden.get((table.channel_id, response.user_id), (None, 0.0))
        may_post = responder.now() >= rests_until
        calls = calls if may_post else {}
        if only_for_news and not calls:
            return
        life = post.token.expires_at - responder.now() if post.token and not post.failures else 0
        behind = not responder.planner.is_shown(table, posts, TABLE)
        # A newer copy than the noted one is from another process, or from one that was killed.
        is_current = pressed is not None and pressed.id >= (post.message_id or inf)
        out_of_reach = life <= 0 and not is_current and (behind or pressed)
        if may_post and (calls or out_of_reach) and await self._repost(responder, response, table):
            return
        if pressed and not is_current and life > 0:  # Its dead token could not delete this copy.
            await response.update(moved_draft())
        elif pressed and (behind or pressed.id != post.message_id or life < _FRESH_TOKEN):
            await responder.show(response, table, TABLE, response.update, replacing=True)

    async def _repost(self, responder: Responder, response: Response, table: Table) -> bool:
        """Post the table afresh, and say whether that has used the response up."""
        try:
            if not await self._post(responder, response, table) and response.forced_private:
                text, is_new = self._note_hidden(responder, response)
                await response.retract(Draft(text) if is_new else None)
        except discord.HTTPException as error:
            if not is_lasting(error):
                raise
        return not response.is_unused

    async def update_table(
        self, responder: Responder, response: Response, table: Table, action: TableAction
    ) -> None:
        await action()
        # The table can catch up later, and a stored change must not be told as failed.
        with suppress(StorageError, *FAILURES):
            await self._use(responder, response, table, only_for_news=False)
        await response.defer()

    async def post_table(self, responder: Responder, response: Response, table: Table) -> None:
        text = tr("I was too slow to post the table, but nothing is lost.")
        try:
            if await self._post(responder, response, table):
                return
        except discord.HTTPException as error:
            if not is_unusual(error):
                raise
            text, send = refusal_text(error), response.public_by_edit
            with suppress(*FAILURES):
                if await responder.show(response, table, TABLE, send, replacing=True, at_once=True):
                    return
        if not response.forced_private:
            await response.private(show_again_draft(table, text))
            return
        text, _ = self._note_hidden(responder, response)
        await response.retract(show_again_draft(table, text))

    def _note_hidden(self, responder: Responder, response: Response) -> tuple[str, bool]:
        """Return why the reply was hidden, and whether the presser has yet to hear that."""
        cause, key = cause_of(response), (response.venue.channel_id, response.user_id)
        worth_retrying = try_plainer_next(response)
        known, _ = self._hidden.get(key, (None, 0.0))
        self._hidden[key] = cause, responder.now() + (0 if worth_retrying else _REST[cause])
        return cause_text(cause, worth_retrying), cause != known

    async def introduce(self, response: Response, table: Table) -> Table:
        if response.forced_private and table.match is None:
            if cause_of(response) == "permission":
                table = await self.tables.change(
                    table.id, lambda t, now: close_lobby(t, response.user_id, now)
                )
                await response.retract(hidden_lobby_draft(self.uis[table.game]))
        elif reason := absence(response.interaction):
            application_id = response.interaction.application_id
            await response.private(Draft(full_version_text(reason, application_id)))
        return table

    async def _post(self, responder: Responder, response: Response, table: Table) -> bool:
        """Show the table as a new message, which alone notifies. Say whether all can see it."""

        async def send(draft: Draft) -> int | None:
            calls = self._calls_owed(table, await responder.publisher.posts(table.id), user_id)
            message_id = await response.public(draft)
            if message_id is None or (response.forced_private and not (table.solo and table.match)):
                return None
            for slot, key in calls.items():
                responder.publisher.amend(table.id, slot, amendments.announced(key))
            return message_id

        user_id = response.user_id
        # After a second the response is deferred, and can no longer notify.
        return await responder.show(response, table, TABLE, send, replacing=True, at_once=True)

    def _calls_owed(self, table: Table, posts: MessageStates, presser: int) -> dict[AnySlot, str]:
        """Return the news that only a mention can bring, by the slot that notes it."""
        owed: dict[AnySlot, str] = {}
        with in_language(table.language):
            call = self.call(table, posts)
        if call.is_news(posts[CALL]):
            owed[CALL] = call.notification_key
        seat = table.waiting_for
        if seat is not None and not table.solo and not accepts_dms(table, posts, seat):
            user_id = table.seats[seat].user_id or 0
            watching = user_id == presser or _needs_no_call(table, posts, seat)
            if not watching and posts[notice(user_id)].announced != turn_key(table):
                owed[notice(user_id)] = turn_key(table)
        return owed


def _needs_no_call(table: Table, posts: MessageStates, seat: int) -> bool:
    """Someone at their panel will see it change, but a clock needs more proof than that."""
    has_seen = posts[panel(table.seats[seat].user_id or 0)].announced == turn_key(table)
    return has_seen or (table.pace == "none" and is_watching(table, posts, seat))
