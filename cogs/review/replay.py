"""Looking back at a finished game: its record, and stepping through it."""

import asyncio
from dataclasses import dataclass

from discord import app_commands

from bot.errors import RefusalError
from bot.people.store import PeopleStore
from cogs.core.answer import Answer
from cogs.core.cog import TableCog, answered, pressed
from cogs.game_ui.ui import GameUIs
from cogs.messages.draft import Draft, address, button, numbered
from cogs.messages.text import place
from cogs.review.replay_messages import ReplayPage
from cogs.tables.details import record_file
from games.words import tr, translatable


@dataclass(eq=False)
class Replay(TableCog):
    people: PeopleStore
    uis: GameUIs

    @app_commands.command(
        description=translatable("Download the record of your last finished game here")
    )
    @answered
    async def record(self, answer: Answer) -> None:
        table, _ = await self.finder.last_finished(answer)
        text = tr(
            "Your last game of {place}, as a file to keep. **Replay** steps through it here.",
            place=place(table),
        )
        row = [
            button(tr("Replay"), address("replay", table.id)),
            button(tr("Review"), address("review", table.id)),
        ]
        await answer.private(Draft(text, rows=[row], file=record_file(table)))

    @pressed("replay")
    async def open_replay(self, answer: Answer, table_id: int, turn: int = 0) -> None:
        await answer.private(await self._page(answer, table_id, turn))

    @pressed("replay-at")
    async def step(
        self, answer: Answer, table_id: int, turn: int, _: int, whose: int | None = None
    ) -> None:
        answer.require_private()
        await answer.update(await self._page(answer, table_id, turn, whose))

    @pressed("replay-hand")
    async def choose_hand(self, answer: Answer, table_id: int, turn: int) -> None:
        whose = next((int(value) for value in answer.chosen if value.isdecimal()), None)
        await self.step(answer, table_id, turn, 0, whose)

    @pressed("replay-ask")
    async def ask_turn(self, answer: Answer, table_id: int, whose: int | None = None) -> None:
        table = await self.finder.pressed(answer, table_id)
        await answer.response.ask(
            address("replay-to", table_id, *(() if whose is None else (whose,))),
            tr("Go to a turn"),
            tr("Turn, 0 to {last}", last=table.turns),
        )

    @pressed("replay-to")
    async def jump(self, answer: Answer, table_id: int, whose: int | None = None) -> None:
        answer.require_private()
        if not answer.typed.strip().isdecimal():
            raise RefusalError(
                tr("A turn is a whole number, such as 12. Tap **Go to turn** again.")
            )
        await answer.update(await self._page(answer, table_id, int(answer.typed), whose))

    async def _page(
        self, answer: Answer, table_id: int, turn: int, whose: int | None = None
    ) -> Draft:
        table = await self.finder.pressed(answer, table_id)
        if table.status != "finished" or table.match is None:
            raise RefusalError(tr("A game can be replayed only once it has finished."))
        turns = await asyncio.to_thread(table.match.turn_ends)
        seat = table.seat_of(answer.user_id)
        # Those who played may see any hand. Anyone else sees what the table showed.
        whose = seat if seat is None or whose is None else numbered(range(len(table.seats)), whose)
        page = ReplayPage(table, turns, min(turn, len(turns) - 1), seat, whose)
        return page.draft(self.uis, await self.people.prefers_text(answer.user_id))
