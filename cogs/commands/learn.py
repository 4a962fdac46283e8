"""`/learn`: private lessons, played with a real game's taps."""

from discord import app_commands

from bot.errors import RefusalError
from cogs.game_ui.lesson import LEARNER
from cogs.game_ui.prompt import Menu
from cogs.games.registry import FACES
from cogs.interactions.answer import Answer
from cogs.interactions.cog import GAME_CHOICES, Cog, answered, pressed
from cogs.interactions.router import UNKNOWN_BUTTON
from cogs.learning.courses import COURSES, course_for, numbered
from cogs.learning.panel import Bookmark, lesson_draft


class Learn(Cog):
    @app_commands.command(description="Learn a game by playing it, privately, in a few minutes")
    @app_commands.describe(game="Which game")
    @app_commands.choices(game=GAME_CHOICES)
    @answered
    async def learn(self, answer: Answer, game: str) -> None:
        await answer.private(lesson_draft(Bookmark(course_for(game), 0), self.desk.icons))

    @pressed("learn")
    async def begin(self, answer: Answer, course: int, chapter: int) -> None:
        await self._show(answer, self._bookmark(answer, course, chapter, 0))

    @pressed("learn-move")
    async def move(self, answer: Answer, course: int, chapter: int, step: int, index: int) -> None:
        at = self._bookmark(answer, course, chapter, step)
        move = numbered(at.match.legal, index)
        if move == at.lesson.steps[step].move:
            await self._show(answer, at._replace(steps_done=step + 1))
        else:
            await self._show(answer, at, move if _on_the_way(at, move) else None, mistaken=True)

    @pressed("learn-pick")
    async def pick(self, answer: Answer, course: int, chapter: int, step: int, index: int) -> None:
        at = self._bookmark(answer, course, chapter, step)
        await self._look_closer(answer, at, numbered(at.match.legal, index))

    @pressed("learn-back")
    async def back(self, answer: Answer, course: int, chapter: int, step: int, _: int) -> None:
        await self._show(answer, self._bookmark(answer, course, chapter, step))

    @pressed("learn-menu")
    async def menu(self, answer: Answer, course: int, chapter: int, step: int, _: int) -> None:
        at = self._bookmark(answer, course, chapter, step)
        view, menu_move = at.match.view(LEARNER), FACES[at.course.game].menu_move
        chosen = [int(value) for value in answer.chosen if value.isdecimal()]
        move = menu_move(view, chosen) if menu_move else None
        if move is None or move not in view.legal:
            raise RefusalError(UNKNOWN_BUTTON)
        await self._look_closer(answer, at, move)

    def _bookmark(self, answer: Answer, course: int, chapter: int, step: int) -> Bookmark:
        self.require_private(answer)
        found = numbered(COURSES, course)
        numbered(numbered(found.lessons, chapter).steps, step)
        return Bookmark(found, chapter, step)

    async def _look_closer(self, answer: Answer, at: Bookmark, picked: str) -> None:
        right = _on_the_way(at, picked)
        await self._show(answer, at, picked if right else None, mistaken=not right)

    async def _show(
        self, answer: Answer, at: Bookmark, picked: str | None = None, mistaken: bool = False
    ) -> None:
        await answer.update(lesson_draft(at, self.desk.icons, picked, mistaken))


def _on_the_way(at: Bookmark, picked: str) -> bool:
    """Whether picking this shows a button for the move that the step asks for."""
    prompt = FACES[at.course.game].prompt(at.match.view(LEARNER), picked, {})
    choices = (choice for row in prompt.rows if not isinstance(row, Menu) for choice in row)
    wanted = at.lesson.steps[at.steps_done].move
    return any(choice.does == "move" and choice.move == wanted for choice in choices)
