"""Changes a table, and shows the outcome as the interaction's own answer."""

from dataclasses import dataclass
from functools import partial

from bot.publishing.posts import AnySlot, MessageStates, dm, panel
from bot.tables.model import Table
from bot.tables.parts import Venue
from bot.tables.service import Change, TableService
from cogs.core.answer import Answer
from cogs.messages.draft import Draft
from cogs.tables.reach import Reach, TableAction
from cogs.tables.responder import Responder
from games.words import tr


@dataclass(frozen=True)
class Presenter:
    tables: TableService
    responder: Responder

    def reach_of(self, venue: Venue) -> Reach:
        return self.responder.planner.reach_of(venue)

    async def change(self, answer: Answer, table: Table, change: Change) -> Table:
        """Store a change to the table that was just found, and answer by showing it."""
        action = partial(self.tables.change, table.id, change, just_read=True)
        return await self.respond(answer, table, action)

    async def respond(self, answer: Answer, table: Table, action: TableAction) -> Table:
        """Run `action`, and update the pressed table or hand. A command gets a new private hand."""
        after = table

        async def act() -> Table:
            nonlocal after
            after = await action()
            return after

        if answer.pressed and not answer.pressed.embeds:  # This is a short notice.
            await act()
            if answer.pressed.flags.ephemeral:
                await answer.update(Draft(tr("Done.")))
            else:
                await answer.defer()  # The publisher changes or removes it.
        elif answer.pressed_in_public:
            await self.reach_of(table.venue).update_table(
                self.responder, answer.response, table, act
            )
        else:
            table.require_seat(answer.user_id)
            table.require_dealt()
            slot, send = _hand_slot(answer), answer.update if answer.pressed else answer.private
            await self.responder.show(answer.response, table, slot, send, act, slot.role == "panel")
        return after

    async def preview(self, answer: Answer, table: Table, picked: str | None) -> None:
        await self.responder.preview(
            answer.response, table, _hand_slot(answer), answer.update, picked
        )

    async def open_hand(self, answer: Answer, table: Table) -> None:
        slot = panel(answer.user_id)
        await self.responder.show(answer.response, table, slot, answer.private, replacing=True)

    async def offer_hand(self, answer: Answer, table: Table) -> None:
        """Open the hand of whoever set off the deal, unless their hands go by DM."""
        seat, reach = table.seat_of(answer.user_id), self.reach_of(table.venue)
        if table.match and seat is not None and not reach.takes_dms(table, MessageStates(), seat):
            await self.open_hand(answer, table)

    async def post_table(self, answer: Answer, table: Table) -> None:
        """Answer with the table, in place of the last.

        For a table just opened, call this with no `await` in between, or the publisher posts it.
        """
        answer.table_id = table.id
        await self.reach_of(table.venue).post_table(self.responder, answer.response, table)


def _hand_slot(answer: Answer) -> AnySlot:
    in_dm = answer.pressed is not None and not answer.pressed.flags.ephemeral
    return dm(answer.user_id) if in_dm else panel(answer.user_id)
