"""What has happened lately, turn by turn, within the room that a message has for it."""

import math
import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from cogs.game_ui.gist import Weight
from cogs.game_ui.ui import GameUI
from cogs.messages.text import lines
from games.base import AnyGame, Event, View
from games.match import Match
from games.words import cached_by_language

_PHONE_LINE = 36  # An embed's line holds about this many characters on a phone.
_MOST_CHARACTERS = 2400  # This leaves room for the position within Discord's limits.
_MARKUP = re.compile(r"\*\*|\\")
_CHANNEL, _COUNTDOWN = re.compile(r"<#\d+>"), re.compile(r"<t:\d+:R>")


_Turn = Sequence[Event]


class _Narration(NamedTuple):
    whole: str
    brief: str
    weight: Weight
    headline: str  # This is public, where the brief may speak to its reader.


class Story(NamedTuple):
    turns: Sequence[_Narration]

    def lines_for(self, weight: Weight) -> int:
        """Count the lines that the turns of at least that weight take, in brief."""
        return sum(phone_lines(each.brief) for each in self.turns if each.weight >= weight)

    def told(self, room: float = math.inf, last_is_known: bool = False) -> str:
        """Tell what fits in `room` lines. The heaviest turns come first, and then the latest.

        The last change to the reader's cards is always told. If `last_is_known`, the reader has the
        last turn's headline already, so that is the first to go.
        """
        turns, told = self.turns, dict[int, str]()
        order = sorted(range(len(turns)), key=lambda at: (turns[at].weight, at), reverse=True)
        repeats = last_is_known and turns and turns[-1].brief == turns[-1].headline
        if repeats and self.lines_for(Weight.ORDINARY) > room:
            order.remove(len(turns) - 1)
        for at in order:
            room -= phone_lines(turns[at].brief)
            if room < 0 and (told or turns[at].weight < Weight.OWN_CARDS):
                break
            told[at] = turns[at].brief
        spare_characters = _MOST_CHARACTERS - sum(map(len, told.values()))
        for at in sorted(told, key=lambda at: (-turns[at].weight, -len(turns[at].whole))):
            whole, brief = turns[at].whole, turns[at].brief
            more_lines, more = phone_lines(whole) - phone_lines(brief), len(whole) - len(brief)
            if more_lines <= max(0, room) and more <= spare_characters:
                told[at], room, spare_characters = whole, room - more_lines, spare_characters - more
        return lines(*(told[at] for at in sorted(told)))


@lru_cache(256)
def phone_lines(text: str) -> int:
    """Estimate how many lines the text takes on a phone."""
    read = _COUNTDOWN.sub("in 3 minutes", _CHANNEL.sub("#games", _MARKUP.sub("", text)))
    return sum(math.ceil(len(line) / _PHONE_LINE) for line in read.splitlines())


def whole_log(match: Match, seat: int | None, who: Sequence[str]) -> list[tuple[int, str]]:
    by_turn = groupby(match.story(seat), lambda entry: entry[0])
    return [
        (number, _narrated(match.game, [event for _, event in turn], who))
        for number, turn in by_turn
    ]


def public_story(ui: GameUI[View], match: Match, who: Sequence[str]) -> str:
    """Narrate the last turn of each player, and any more that the one to act has missed."""
    turns = _since_turn_of(match, None, match.state.to_act, len(who))
    if not any(_seat_of(turn) == match.state.to_act for turn in turns):
        turns = turns[-len(who) :]
    narrations = (_narration(ui, turn, who) for turn in turns)
    return Story([each._replace(brief=each.headline) for each in narrations]).told()


def story_for(
    ui: GameUI[View], match: Match, seat: int, who: Sequence[str], by_autopilot: bool
) -> Story:
    """Return the story of the seat's last turn and all since."""
    turns = _since_turn_of(match, seat, seat)
    narrations = [_narration(ui, turn, who) for turn in turns]
    own_first = len(turns) > 1 and _seat_of(turns[0]) == seat
    if match.state.to_act == seat and own_first and not by_autopilot:
        # They know what they did themselves, but perhaps not what came of it.
        outcome = _narrated(match.game, turns[0][1:], who)
        narrations[:1] = [narrations[0]._replace(whole=outcome)] if outcome else []
    return Story(narrations)


def _since_turn_of(
    match: Match, reader: int | None, seat: int | None, least: int = 1
) -> list[_Turn]:
    """Return the turns that the reader saw since the seat's last, and at least `least`."""
    turns: list[_Turn] = []
    found = False
    for turn in match.turns_back(reader):
        turns.append(turn)
        found = found or _seat_of(turn) == seat
        if found and len(turns) >= least:
            break
    return turns[::-1]


def _seat_of(turn: _Turn) -> int | None:
    return getattr(turn[0], "seat", None)


def _narrated(game: AnyGame, events: Sequence[Event], who: Sequence[str]) -> str:
    return lines(*(game.narrate(event, who) for event in events))


def _narration(ui: GameUI[View], events: Sequence[Event], who: Sequence[str]) -> _Narration:
    # The types are part of the key, since events of two kinds are equal if their fields are.
    return _cached_narration(ui, tuple(events), tuple(who), tuple(map(type, events)))


@cached_by_language(2048)  # A turn is told to every reader, until their own has come round.
def _cached_narration(
    ui: GameUI[View], events: Sequence[Event], who: Sequence[str], _: object
) -> _Narration:
    headline = ui.rules.headline([event for event in events if event.seen_by(None)], who)
    weight, brief = ui.gist(events, headline, who)
    return _Narration(_narrated(ui.rules, events, who), brief, weight, headline)
