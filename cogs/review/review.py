"""`/review` and **Review**: how a finished game went, and what would have been better."""

from dataclasses import dataclass
from functools import partial

from discord import app_commands

from bot.errors import RefusalError
from bot.people.store import PeopleStore
from bot.tables.model import Table
from bot.workers.thinking import Workers
from cogs.core.answer import Answer
from cogs.core.cog import TableCog, answered, pressed
from cogs.game_ui.ui import GameUIs
from cogs.messages.controls import menu_move
from cogs.messages.draft import numbered
from cogs.review.messages import MistakePages, Reviewed
from games import coach
from games.words import tr, translatable


@dataclass(eq=False)
class Reviews(TableCog):
    workers: Workers
    people: PeopleStore
    uis: GameUIs

    @app_commands.command(
        description=translatable("Chart your last game here, and see your costliest moves")
    )
    @answered
    async def review(self, answer: Answer) -> None:
        table, _ = await self.finder.last_finished(answer)
        await self._open(answer, table)

    @pressed("review")
    async def review_pressed(self, answer: Answer, table_id: int) -> None:
        await self._open(answer, await self.finder.pressed(answer, table_id))

    async def _open(self, answer: Answer, table: Table) -> None:
        await answer.defer(thinking=True)
        await answer.private((await self._reviewed(answer, table)).overview())

    @pressed("review-chart")
    async def chart(self, answer: Answer, table_id: int) -> None:
        await answer.update((await self._reopened(answer, table_id)).overview())

    @pressed("review-at")
    async def mistake(self, answer: Answer, table_id: int, number: int) -> None:
        await answer.update((await self._pages(answer, table_id, number)).both_moves())

    @pressed("try")
    async def try_again(self, answer: Answer, table_id: int, number: int) -> None:
        await answer.update((await self._pages(answer, table_id, number)).trying(None))

    @pressed("try-back")
    async def back(self, answer: Answer, table_id: int, number: int, _: int) -> None:
        await self.try_again(answer, table_id, number)

    @pressed("try-pick")
    async def pick(self, answer: Answer, table_id: int, number: int, index: int) -> None:
        pages = await self._pages(answer, table_id, number)
        await answer.update(pages.trying(numbered(pages.before.legal, index)))

    @pressed("try-menu")
    async def menu(self, answer: Answer, table_id: int, number: int, _: int) -> None:
        pages = await self._pages(answer, table_id, number)
        picked = menu_move(pages.scene.ui, pages.scene.view, answer.chosen)
        await answer.update(pages.trying(picked))

    @pressed("try-move")
    async def move(self, answer: Answer, table_id: int, number: int, index: int) -> None:
        pages = await self._pages(answer, table_id, number)
        move, mistake = numbered(pages.before.legal, index), pages.mistake
        asked = (pages.of.table.require_dealt(), pages.of.seat, mistake.move_index, move)
        job = partial(coach.judge, *asked, seed=0, best=mistake.better)
        await answer.update(pages.judged(await self.workers.study(answer.user_id, job)))

    async def _pages(self, answer: Answer, table_id: int, number: int) -> MistakePages:
        reviewed = await self._reopened(answer, table_id)
        numbered(reviewed.review.mistakes, number)
        return MistakePages(reviewed, number)

    async def _reopened(self, answer: Answer, table_id: int) -> Reviewed:
        answer.require_private()
        return await self._reviewed(answer, await self.finder.pressed(answer, table_id))

    async def _reviewed(self, answer: Answer, table: Table) -> Reviewed:
        """Buttons name a mistake by its rank, as a game's review is the same every time."""
        if table.status != "finished" or table.match is None:
            raise RefusalError(tr("A game can be reviewed only once it has finished."))
        seat = table.seat_of(answer.user_id)
        if seat is None:
            raise RefusalError(tr("A review is for those who played. **Replay** shows the game."))
        review = await self.workers.review(answer.user_id, table.id, table.match, seat)
        text_only = await self.people.prefers_text(answer.user_id)
        return Reviewed(table, seat, review, self.uis, text_only)
