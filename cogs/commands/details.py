"""The Details button, on a hand and on the table."""

from dataclasses import dataclass

from bot.storage.people import PeopleStore
from cogs.game_ui.ui import GameUIs
from cogs.interactions.answer import Answer
from cogs.interactions.cog import TableCog, pressed
from cogs.messages.address import numbered
from cogs.messages.details import Section, details_draft
from cogs.messages.draft import Draft
from cogs.messages.scene import Scene


@dataclass(eq=False)
class Details(TableCog):
    people: PeopleStore
    uis: GameUIs

    @pressed("details")
    async def open_details(self, answer: Answer, table_id: int) -> None:
        await answer.private(await self._page(answer, table_id, Section.POSITION, 0))

    @pressed("details-at")
    async def turn_to(self, answer: Answer, table_id: int, section: int, page: int, _: int) -> None:
        answer.require_private()
        await answer.update(
            await self._page(answer, table_id, numbered(list(Section), section), page)
        )

    async def _page(self, answer: Answer, table_id: int, section: Section, page: int) -> Draft:
        table = await self.finder.pressed(answer, table_id)
        seat = table.seat_of(answer.user_id)
        if seat is not None and table.is_open and table.seats[seat].presence == "left":
            seat = None  # the autopilot's cards are no longer theirs to see
        text_only = await self.people.prefers_text(answer.user_id)
        scene = Scene.at(table, table.require_dealt().view(seat), self.uis, text_only)
        return details_draft(table, scene, section, page)
