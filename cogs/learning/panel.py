"""A lesson as a message: a real game's board, hand and controls, with the tutor's words last."""

from dataclasses import replace
from functools import partial
from typing import NamedTuple

from discord import ButtonStyle

from cogs.game_ui.lesson import LEARNER, Lesson
from cogs.game_ui.prompt import Icons
from cogs.games.registry import FACES
from cogs.learning.courses import Course
from cogs.messages.address import address
from cogs.messages.controls import prompt_rows
from cogs.messages.draft import Draft, Embed, Row, button
from cogs.messages.hand import hand_embed
from cogs.messages.summary import board_alt
from cogs.messages.text import lines, paragraphs
from cogs.pictures.markers import SEAT_MARKERS
from cogs.pictures.picture import Picture
from games.match import Match

_WHO = (f"{SEAT_MARKERS[0]} You", f"{SEAT_MARKERS[1]} Tutor")
_TUTOR_COLOUR = 0xF2B632


class Bookmark(NamedTuple):
    """How far a learner has got. Every button carries it, and nothing else does."""

    course: Course
    chapter: int
    steps_done: int = 0

    @property
    def lesson(self) -> Lesson:
        return self.course.lessons[self.chapter]

    @property
    def match(self) -> Match:
        return self.lesson.after(self.steps_done)

    def address(self, does: str, number: int) -> str:
        return address(f"learn-{does}", self.course.number, self.chapter, self.steps_done, number)


def lesson_draft(
    at: Bookmark, icons: Icons, picked: str | None = None, mistaken: bool = False
) -> Draft:
    game, lesson, match = at.course.game, at.lesson, at.match
    view = match.view(LEARNER)
    hand = hand_embed(game, view, icons)
    if at.steps_done < len(lesson.steps):
        step, prompt = lesson.steps[at.steps_done], FACES[game].prompt(view, picked, icons)
        hand = replace(hand, text=paragraphs(hand.text, prompt.text))
        nudge = f"💡 A real game would allow that, but try this first. {step.nudge}"
        words = paragraphs(step.task, nudge if mistaken else "")
        rows = prompt_rows(prompt, view.legal, at.address)
    else:
        words, rows = paragraphs(f"✅ {lesson.moral}", _farewell(at)), [_onward(at)]
    tutor = Embed(
        title=f"Lesson {at.chapter + 1} of {len(at.course.lessons)} · {lesson.title}",
        text=paragraphs(_news(at, match), words),
        colour=_TUTOR_COLOUR,
    )
    hands = [] if match.state.winners else [hand]
    # The tutor speaks last, so that a phone shows the task and the buttons together.
    return Draft(embeds=[_board(match, icons), *hands, tutor], rows=rows)


def _board(match: Match, icons: Icons) -> Embed:
    game, winners = match.game, match.state.winners
    face, view = FACES[game.id], match.view(LEARNER)
    seats = (f"**{name}** · {face.seat_text(view, seat)}" for seat, name in enumerate(_WHO))
    if winners:
        draw = partial(face.pictures.closing, view, winners)
        picture = Picture("closing.png", "The end of the game: a crown for you.", draw)
    else:
        picture = Picture("board.png", board_alt(game.id, view), partial(face.pictures.board, view))
    text = paragraphs(face.board_text(view, icons), lines(*seats))
    return Embed(f"{game.name} · practice", text, face.colour, picture=picture)


def _news(at: Bookmark, match: Match) -> str:
    """What the last step did, as a real game would tell it."""
    if not at.steps_done:
        return ""
    known = len(at.lesson.after(at.steps_done - 1).events)
    events = (event for event in match.events[known:] if event.seen_by(LEARNER))
    told = [match.game.narrate(event, _WHO) for event in events]
    verdict = f"🏆 **{match.game.verdict(match.state, _WHO)}**" if match.state.winners else ""
    return lines(*told, verdict)


def _is_last(at: Bookmark) -> bool:
    return at.chapter + 1 == len(at.course.lessons)


def _farewell(at: Bookmark) -> str:
    if not _is_last(at):
        return ""
    return f"**That's the whole game.** Try one now: `/play game:{at.course.game} level:easy`"


def _onward(at: Bookmark) -> Row:
    course = at.course.number
    again = button("Once more", address("learn", course, at.chapter), emoji="🔁")
    if _is_last(at):
        return [button("Read the rules", address("rules", course, 0), emoji="📖"), again]
    following = address("learn", course, at.chapter + 1)
    return [button("Next lesson", following, ButtonStyle.primary, "▶️"), again]
