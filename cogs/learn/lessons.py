"""`/learn`: private lessons, played with a real game's taps."""

from dataclasses import dataclass

from discord import app_commands

from bot.people.store import PeopleStore
from cogs.core.answer import Answer
from cogs.core.cog import GAME_HELP, Cog, answered, pressed
from cogs.game_ui.icons import Icons
from cogs.game_ui.lesson import LEARNER
from cogs.game_ui.ui import GameUIs
from cogs.learn.messages import Progress, lesson_draft
from cogs.messages.controls import leads_to, menu_move
from cogs.messages.draft import numbered
from games.words import translatable


@dataclass(eq=False)
class Learn(Cog):
    people: PeopleStore
    uis: GameUIs

    @app_commands.command(
        description=translatable("Learn a game by playing it, privately, in a few minutes")
    )
    @app_commands.describe(game=GAME_HELP)
    @answered
    async def learn(self, answer: Answer, game: str) -> None:
        await answer.private(lesson_draft(Progress(self.uis[game], 0), await self._icons(answer)))

    @pressed("learn-open")
    async def open_course(self, answer: Answer, game: int) -> None:
        """Start in a new message, so that the welcome panel or lobby stays as it is."""
        await answer.private(lesson_draft(Progress(self.uis.numbered(game), 0), self.uis.icons))

    @pressed("learn")
    async def begin(self, answer: Answer, game: int, chapter: int) -> None:
        await self._show(answer, self._progress(answer, game, chapter, 0))

    @pressed("learn-move")
    async def move(self, answer: Answer, game: int, chapter: int, step: int, index: int) -> None:
        at = self._progress(answer, game, chapter, step)
        move = numbered(at.match.legal, index)
        if move == at.lesson.steps[step].move:
            await self._show(answer, at._replace(steps_done=step + 1))
        else:
            await self._show(
                answer, at, move if _leads_to_answer(at, move) else None, mistaken=True
            )

    @pressed("learn-pick")
    async def pick(self, answer: Answer, game: int, chapter: int, step: int, index: int) -> None:
        at = self._progress(answer, game, chapter, step)
        await self._select(answer, at, numbered(at.match.legal, index))

    @pressed("learn-back")
    async def back(self, answer: Answer, game: int, chapter: int, step: int, _: int) -> None:
        await self._show(answer, self._progress(answer, game, chapter, step))

    @pressed("learn-menu")
    async def menu(self, answer: Answer, game: int, chapter: int, step: int, _: int) -> None:
        at = self._progress(answer, game, chapter, step)
        await self._select(answer, at, menu_move(at.ui, at.match.view(LEARNER), answer.chosen))

    def _progress(self, answer: Answer, game: int, chapter: int, step: int) -> Progress:
        answer.require_private()
        found = self.uis.numbered(game)
        numbered(numbered(found.lessons(), chapter).steps, step)
        return Progress(found, chapter, step)

    async def _select(self, answer: Answer, at: Progress, picked: str) -> None:
        right = _leads_to_answer(at, picked)
        await self._show(answer, at, picked if right else None, mistaken=not right)

    async def _show(
        self, answer: Answer, at: Progress, picked: str | None = None, mistaken: bool = False
    ) -> None:
        await answer.update(lesson_draft(at, await self._icons(answer), picked, mistaken))

    async def _icons(self, answer: Answer) -> Icons | None:
        return None if await self.people.prefers_text(answer.user_id) else self.uis.icons


def _leads_to_answer(at: Progress, picked: str) -> bool:
    return leads_to(at.ui, at.match.view(LEARNER), picked, at.lesson.steps[at.steps_done].move)
