"""`/learn`: private lessons, with a real game's board, hand and taps, and the tutor's words."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from discord import ButtonStyle, app_commands

from cogs.core.answer import Answer
from cogs.core.cog import GAME_HELP, Cog, answered, pressed
from cogs.game_ui.icons import Icons
from cogs.game_ui.lesson import LEARNER, Lesson
from cogs.game_ui.ui import GameUI, GameUIs
from cogs.messages.controls import leads_to, menu_move, prompt_for, prompt_rows
from cogs.messages.draft import Draft, Embed, Row, address, button, numbered
from cogs.messages.levels import LEVEL_NUMBERS
from cogs.messages.scene import Scene, shown
from cogs.messages.text import lines, paragraphs
from cogs.pictures.picture import Mark, Overlay
from games.base import View
from games.match import Match
from games.words import tr, tr_in, translatable

_TUTOR_COLOUR = 0xF2B632


class Progress(NamedTuple):
    """This is how far a learner has got. It is kept only in the lesson's buttons."""

    ui: GameUI[View]
    chapter: int
    steps_done: int = 0

    @property
    def lesson(self) -> Lesson:
        return self.ui.lessons()[self.chapter]

    @property
    def match(self) -> Match:
        return self.lesson.after(self.steps_done)

    def address(self, does: str, number: int) -> str:
        return address(f"learn-{does}", self.ui.number, self.chapter, self.steps_done, number)


@dataclass(eq=False)
class Learn(Cog):
    uis: GameUIs

    @app_commands.command(
        description=translatable("Learn a game by playing it, privately, in a few minutes")
    )
    @app_commands.describe(game=GAME_HELP)
    @answered
    async def learn(self, answer: Answer, game: str) -> None:
        await answer.private(lesson_draft(Progress(self.uis[game], 0), self.uis.icons))

    @pressed("learn-open")
    async def open_course(self, answer: Answer, game: int) -> None:
        """Start in a new message, so that the welcome panel or lobby stays as it is."""
        start = Progress(self.uis.numbered(game), 0)
        await answer.private(lesson_draft(start, self.uis.icons))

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
        await answer.update(lesson_draft(at, self.uis.icons, picked, mistaken))


def _leads_to_answer(at: Progress, picked: str) -> bool:
    return leads_to(at.ui, at.match.view(LEARNER), picked, at.lesson.steps[at.steps_done].move)


def lesson_draft(
    at: Progress, icons: Icons, picked: str | None = None, mistaken: bool = False
) -> Draft:
    """Draft a lesson. After a mistake, mark the right move."""
    lesson, match = at.lesson, at.match
    step = lesson.steps[at.steps_done] if at.steps_done < len(lesson.steps) else None
    marks = (Mark(step.move),) if step and mistaken else ()
    learner = tr_in("a name, which the story uses in the third person", "You")
    overlay = Overlay((learner, tr("Tutor")), picked, marks)
    title = tr(
        "Lesson {number} of {count} · {title}",
        number=at.chapter + 1,
        count=len(at.ui.lessons()),
        title=lesson.title,
    )
    if step:
        # The teaching goes above the board, and its last line, the task, just above the buttons.
        teaching, _, task = step.task.rpartition("\n")
        correction = (
            f"💡 {tr('A real game would allow that, but try this first.')} {step.correction}"
        )
        teaching, task = (step.task, correction) if mistaken else (teaching, task)
    else:
        farewell = tr("**That's the whole game.** Try one now, against the beginner computer.")
        teaching, task = "", paragraphs(f"✅ {lesson.summary}", farewell if _is_last(at) else "")

    def controls(scene: Scene) -> tuple[str, list[Row]]:
        if step is None:
            return "", [_next_buttons(at)]
        prompt = prompt_for(scene)
        return lines(prompt.so_far, prompt.text), prompt_rows(prompt, scene.view.legal, at.address)

    def pictured(scene: Scene) -> Draft:
        winners = match.state.winners
        board = scene.closing_picture(winners) if winners else scene.board_picture()
        above = paragraphs(_news(at, match, scene.who), teaching)
        embeds = [
            Embed(title, above, scene.ui.colour, picture=board),
            Embed(
                text=task, colour=_TUTOR_COLOUR, picture=None if winners else scene.hand_picture()
            ),
        ]
        return Draft(embeds=embeds, rows=controls(scene)[1])

    def worded(scene: Scene) -> Draft:
        (question, rows), colour = controls(scene), scene.ui.colour
        practice = tr("{game} · practice", game=match.game.name)
        words = paragraphs(_news(at, match, scene.who), lines(teaching, task))
        embeds = [
            Embed(tr("Your hand"), scene.hand_text(), colour),
            Embed(practice, paragraphs(scene.position_text(), question), colour),
            Embed(title, words, _TUTOR_COLOUR),
        ]
        return Draft(embeds=embeds[bool(match.state.winners) :], rows=rows)

    return shown(Scene(at.ui, match.view(LEARNER), overlay, icons), pictured, worded)


def _news(at: Progress, match: Match, who: Sequence[str]) -> str:
    """Tell what the last step did, as a real game would."""
    if not at.steps_done:
        return ""
    known = len(at.lesson.after(at.steps_done - 1).events)
    events = (event for event in match.events[known:] if event.seen_by(LEARNER))
    told = [match.game.narrate(event, who) for event in events]
    verdict = f"🏆 **{match.game.verdict(match.state, who)}**" if match.state.winners else ""
    return lines(*told, verdict)


def _is_last(at: Progress) -> bool:
    return at.chapter + 1 == len(at.ui.lessons())


def _next_buttons(at: Progress) -> Row:
    course = at.ui.number
    again = button(tr("Once more"), address("learn", course, at.chapter), emoji="🔁")
    if _is_last(at):
        first_game = address("play-computer", course, LEVEL_NUMBERS.index("beginner"))
        play = button(tr("Play a game"), first_game, ButtonStyle.primary)
        return [play, button(tr("Read the rules"), address("rules", course, 0), emoji="📖"), again]
    following = address("learn", course, at.chapter + 1)
    return [button(tr("Next lesson"), following, ButtonStyle.primary, "▶️"), again]
