"""A lesson as a message: a real game's board, hand and controls, with the tutor's words last."""

from dataclasses import replace
from functools import partial
from typing import NamedTuple

from discord import ButtonStyle

from cogs.game_ui.lesson import LEARNER, Lesson
from cogs.game_ui.prompt import Icons
from cogs.game_ui.ui import GameUI
from cogs.messages.address import address
from cogs.messages.board import board_picture
from cogs.messages.controls import prompt_rows
from cogs.messages.draft import Draft, Embed, Row, button
from cogs.messages.hand import hand_embed
from cogs.messages.text import lines, paragraphs
from cogs.pictures.markers import SEAT_MARKERS
from cogs.pictures.picture import Picture
from games.base import View
from games.match import Match
from games.words import tr

_TUTOR_COLOUR = 0xF2B632


class Bookmark(NamedTuple):
    """How far a learner has got. Every button carries it, and nothing else does."""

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


def lesson_draft(
    at: Bookmark, icons: Icons, picked: str | None = None, mistaken: bool = False
) -> Draft:
    ui, lesson, match = at.ui, at.lesson, at.match
    view = match.view(LEARNER)
    hand = hand_embed(ui, view, icons)
    if at.steps_done < len(lesson.steps):
        step, prompt = lesson.steps[at.steps_done], ui.prompt(view, picked, icons)
        hand = replace(hand, text=paragraphs(hand.text, prompt.text))
        nudge = f"💡 {tr('A real game would allow that, but try this first.')} {step.nudge}"
        words = paragraphs(step.task, nudge if mistaken else "")
        rows = prompt_rows(prompt, view.legal, at.address)
    else:
        words, rows = paragraphs(f"✅ {lesson.moral}", _farewell(at)), [_onward(at)]
    tutor = Embed(
        title=tr(
            "Lesson {number} of {count} · {title}",
            number=at.chapter + 1,
            count=len(ui.lessons()),
            title=lesson.title,
        ),
        text=paragraphs(_news(at, match), words),
        colour=_TUTOR_COLOUR,
    )
    hands = [] if match.state.winners else [hand]
    # The tutor speaks last, so that a phone shows the task and the buttons together.
    return Draft(embeds=[_board(ui, match, icons), *hands, tutor], rows=rows)


def _who() -> list[str]:
    return [f"{SEAT_MARKERS[0]} {tr('You')}", f"{SEAT_MARKERS[1]} {tr('Tutor')}"]


def _board(ui: GameUI[View], match: Match, icons: Icons) -> Embed:
    game, winners = match.game, match.state.winners
    view = match.view(LEARNER)
    seats = (f"**{name}** · {ui.seat_text(view, seat)}" for seat, name in enumerate(_who()))
    if winners:
        draw = partial(ui.pictures.closing, view, winners)
        picture = Picture("closing.png", tr("The end of the game: a crown for you."), draw)
    else:
        picture = board_picture(ui, view)
    text = paragraphs(ui.board_text(view, icons), lines(*seats))
    return Embed(tr("{game} · practice", game=game.name), text, ui.colour, picture=picture)


def _news(at: Bookmark, match: Match) -> str:
    """What the last step did, as a real game would tell it."""
    if not at.steps_done:
        return ""
    known = len(at.lesson.after(at.steps_done - 1).events)
    events = (event for event in match.events[known:] if event.seen_by(LEARNER))
    told = [match.game.narrate(event, _who()) for event in events]
    verdict = f"🏆 **{match.game.verdict(match.state, _who())}**" if match.state.winners else ""
    return lines(*told, verdict)


def _is_last(at: Bookmark) -> bool:
    return at.chapter + 1 == len(at.ui.lessons())


def _farewell(at: Bookmark) -> str:
    if not _is_last(at):
        return ""
    return tr("**That's the whole game.** Try one now, against the easy computer.")


def _onward(at: Bookmark) -> Row:
    course = at.ui.number
    again = button(tr("Once more"), address("learn", course, at.chapter), emoji="🔁")
    if _is_last(at):
        play = button(tr("Play a game"), address("play-computer", course, 0), ButtonStyle.primary)
        return [play, button(tr("Read the rules"), address("rules", course, 0), emoji="📖"), again]
    following = address("learn", course, at.chapter + 1)
    return [button(tr("Next lesson"), following, ButtonStyle.primary, "▶️"), again]
