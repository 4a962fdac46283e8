"""Reaching players in a chat where the bot can only answer taps.

Nothing else can post there, so the table uses the response to the next tap whenever it has news.
A turn's news may reach nobody for a while, and then its clock must not run.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from bot.errors import StorageError
from bot.publishing import amendments
from bot.publishing.posts import CALL, TABLE, AnySlot, MessageStates, notice, panel
from bot.tables.lobby import close_lobby
from bot.tables.model import Table
from bot.tables.parts import Heard, Pace
from bot.tables.service import TableService
from bot.times import MINUTE
from cogs.delivery.response import Response
from cogs.delivery.sender import NO_MESSAGE, DesiredMessage
from cogs.delivery.transport import TOKEN_LIFE
from cogs.delivery.venues import absence
from cogs.game_ui.ui import GameUIs
from cogs.guests.buttons import (
    full_version_text,
    guest_table_draft,
    hidden_lobby_draft,
    moved_draft,
    too_slow_draft,
    turn_dm_draft,
    with_more,
)
from cogs.messages.draft import Draft
from cogs.tables.notices import turn_key
from cogs.tables.reach import Reach, TableAction, accepts_dms, is_watching
from cogs.tables.responder import Responder
from games.words import in_language, tr

_RENEW_AFTER = 3 * MINUTE  # An older token is swapped for that of any press on the table.


@dataclass(frozen=True)
class GuestReach(Reach):
    tables: TableService
    uis: GameUIs

    def public_slots(self, table: Table, posts: MessageStates, now: float) -> Sequence[AnySlot]:
        return (TABLE,) if posts[TABLE].live_token(now) else ()  # If not, the next tap updates it.

    def notice(self, table: Table, posts: MessageStates, seat: int) -> DesiredMessage:
        """Whoever can be DMed is told of their turn that way, unless they are at their panel."""
        if seat != table.waiting_for or table.solo or not accepts_dms(table, posts, seat):
            return NO_MESSAGE
        unsent = posts[notice(table.seats[seat].user_id or 0)].message_id is None
        if unsent and is_watching(table, posts, seat):
            return NO_MESSAGE
        return DesiredMessage(turn_dm_draft(table), turn_key(table), repost=False)

    def table_message(self, draft: Draft, table: Table, posts: MessageStates) -> DesiredMessage:
        call, token = self.call(table, posts).draft, posts[TABLE].token
        draft = guest_table_draft(draft, table, call, token.expires_at if token else 0)
        return DesiredMessage(draft, repost=False)

    def hand_draft(self, draft: Draft, table: Table) -> Draft:
        return with_more(draft, table)

    def panel_key(self, table: Table, posts: MessageStates, seat: int) -> str:
        """A panel cannot notify, so it tells of a turn only while its player is looking at it."""
        telling = seat == table.waiting_for and is_watching(table, posts, seat)
        return turn_key(table) if telling else ""

    def heard(self, table: Table, posts: MessageStates, seat: int) -> Heard:
        user_id = table.seats[seat].user_id or 0
        heard = posts[panel(user_id)].announced, posts[notice(user_id)].announced
        return "told" if turn_key(table) in heard else "untold"

    def usual_pace(self, servers_pace: Pace) -> Pace:
        return "none"

    def lobby_note(self) -> str:
        return tr("Anyone here can join, with nothing to install. Only you will see your hand.")

    async def use_response(self, responder: Responder, response: Response, table: Table) -> None:
        pressed = response.pressed if response.pressed_in_public else None
        # The channel's open table may by now be a rematch of this one.
        latest = await responder.store.readable_in(table.channel_id)
        latest = latest or await responder.store.load(table.id)
        if latest is None or latest.venue.bot_can_post:
            return
        table, pressed = latest, pressed if latest.id == table.id else None
        posts = await responder.publisher.posts(table.id)
        post, calls = posts[TABLE], self._calls_owed(table, posts, response.user_id)
        life = post.token.expires_at - responder.now() if post.token and not post.failures else 0
        behind = not responder.planner.is_shown(table, posts, TABLE)
        if pressed and pressed.id == post.message_id and not (calls and life > 0):
            if behind or life < TOKEN_LIFE - _RENEW_AFTER:
                await responder.show(response, table, TABLE, response.update, replacing=True)
        elif calls or (life <= 0 and (behind or pressed)):
            await self._post(responder, response, table)
        elif pressed:  # This is an old copy, which its dead token could not delete.
            await response.update(moved_draft())

    async def update_table(
        self, responder: Responder, response: Response, table: Table, action: TableAction
    ) -> None:
        await action()
        # The table can catch up later, and a stored change must not be told as failed.
        with suppress(StorageError):
            await self.use_response(responder, response, table)
        await response.defer()

    async def post_table(self, responder: Responder, response: Response, table: Table) -> None:
        if not await self._post(responder, response, table) and not response.forced_private:
            await response.private(too_slow_draft(table))

    async def introduce(self, response: Response, table: Table) -> Table:
        if response.forced_private and table.match is None:
            table = await self.tables.change(
                table.id, lambda t, now: close_lobby(t, response.user_id, now)
            )
            await response.private(hidden_lobby_draft(self.uis[table.game]))
        elif reason := absence(response.interaction):
            application_id = response.interaction.application_id
            await response.private(Draft(full_version_text(reason, application_id)))
        return table

    async def _post(self, responder: Responder, response: Response, table: Table) -> bool:
        """Show the table as a new message, which alone notifies. Say whether all can see it."""

        async def send(draft: Draft) -> int | None:
            calls = self._calls_owed(table, await responder.publisher.posts(table.id), user_id)
            message_id = await response.public(draft)
            if message_id is None or (response.forced_private and not table.solo):
                return None
            for slot, key in calls.items():
                responder.publisher.amend(table.id, slot, amendments.announced(key))
            return message_id

        user_id = response.user_id
        return await responder.show(response, table, TABLE, send, replacing=True)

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
            watching = user_id == presser or is_watching(table, posts, seat)
            if not watching and posts[notice(user_id)].announced != turn_key(table):
                owed[notice(user_id)] = turn_key(table)
        return owed
