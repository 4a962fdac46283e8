"""How a table's players are reached: which messages exist, and what tells a player of their turn.

Shared code asks a table's reach, and never tests what kind of place the table is in.
"""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from typing import TYPE_CHECKING

from bot.publishing.posts import CALL, PING, TABLE, AnySlot, MessageStates, dm
from bot.tables.model import Table
from bot.tables.parts import Pace, VenueKind
from bot.times import HOUR
from cogs.delivery.response import Response
from cogs.delivery.sender import NO_MESSAGE, DesiredMessage
from cogs.messages.draft import Draft
from cogs.tables.notices import call_for, notice_for
from games.words import tr

if TYPE_CHECKING:
    from cogs.tables.responder import Responder

TableAction = Callable[[], Awaitable[Table]]
Reaches = Mapping[VenueKind, "Reach"]


class Reach:
    """The base class reaches a player only through the tokens of their own taps, in a panel."""

    def public_slots(self, table: Table, posts: MessageStates, now: float) -> Sequence[AnySlot]:
        """Return the messages in the table's channel, the most urgent first."""
        return ()

    def takes_dms(self, table: Table, posts: MessageStates, seat: int) -> bool:
        """Whether this seat's hand and news go by DM."""
        return False

    def retries_dms(self, table: Table, posts: MessageStates, seat: int, now: float) -> bool:
        """Whether to try a hand by DM again, although the last was refused."""
        return False

    def notice(self, table: Table, posts: MessageStates, seat: int) -> DesiredMessage:
        """Return the one short DM that this seat's person should have just now."""
        takes_dms = self.takes_dms(table, posts, seat)
        return notice_for(table, posts, seat) if takes_dms else NO_MESSAGE

    def call(self, table: Table, posts: MessageStates) -> DesiredMessage:
        """Return the one public message that asks or tells people something."""
        without_dms = [seat for seat in table.people if not self.takes_dms(table, posts, seat)]
        return call_for(table, posts, without_dms)

    def table_message(self, draft: Draft, table: Table, posts: MessageStates) -> DesiredMessage:
        return DesiredMessage(draft)

    def hand_draft(self, draft: Draft, table: Table) -> Draft:
        return draft

    def panel_key(self, table: Table, posts: MessageStates, seat: int) -> str:
        """Return the notification key of any news that this seat's panel counts as telling."""
        return ""

    def is_notified(self, table: Table, posts: MessageStates) -> bool:
        """Whether the clock may run against the player to act."""
        return True

    def usual_pace(self, servers_pace: Pace) -> Pace:
        return servers_pace

    def lobby_note(self) -> str:
        return tr("If you join, your hand comes by DM (/preferences changes that).")

    async def use_response(self, responder: "Responder", response: Response, table: Table) -> None:
        """Take a response in the table's channel before its cog replies, if the table needs it."""

    async def update_table(
        self, responder: "Responder", response: Response, table: Table, action: TableAction
    ) -> None:
        """Run `action` for a press on the public table, and show the outcome there."""
        await responder.show(response, table, TABLE, response.update, action)

    async def post_table(self, responder: "Responder", response: Response, table: Table) -> None:
        """Answer with the table, in place of the last."""
        slot = self._table_slot(response.user_id)
        if not await responder.show(response, table, slot, response.public, replacing=True):
            await response.private(Draft(tr("The table is on its way.")))

    def _table_slot(self, user_id: int) -> AnySlot:
        return TABLE

    async def introduce(self, response: Response, table: Table) -> Table:
        """Tell whoever has just opened and posted the table what they need to know about it."""
        return table


class DmReach(Reach):
    """Every player has their hand by DM, and there is no public table."""

    def takes_dms(self, table: Table, posts: MessageStates, seat: int) -> bool:
        return True

    def _table_slot(self, user_id: int) -> AnySlot:
        return dm(user_id)


class ChannelReach(Reach):
    """The bot posts in a server's channel, and pings there whoever has no hand by DM."""

    def public_slots(self, table: Table, posts: MessageStates, now: float) -> Sequence[AnySlot]:
        if table.result.ending == "gone":
            return ()
        return (PING, CALL, TABLE) if table.is_open or TABLE in posts else (PING, CALL)

    def takes_dms(self, table: Table, posts: MessageStates, seat: int) -> bool:
        return accepts_dms(table, posts, seat)

    def retries_dms(self, table: Table, posts: MessageStates, seat: int, now: float) -> bool:
        own = table.seats[seat]
        refused_at = posts[dm(own.user_id or 0)].refused_at or now
        return own.by_dm and seat == table.waiting_for and now - refused_at >= HOUR


def accepts_dms(table: Table, posts: MessageStates, seat: int) -> bool:
    """Whether this seat's person wants DMs, and Discord has not refused one to them."""
    own = table.seats[seat]
    return own.by_dm and posts[dm(own.user_id or 0)].refused_at is None
