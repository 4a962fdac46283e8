"""What has happened lately, turn by turn, within the room that a message has for it."""

import math
import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from cogs.messages.text import lines
from games.base import AnyGame, Event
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


def public_story(match: Match, who: Sequence[str]) -> str:
    """Narrate the last turn of each player, and any more that the one to act has missed."""
    turns = _since_turn_of(match, None, match.state.to_act, len(who))
    if not any(_seat_of(turn) == match.state.to_act for turn in turns):
        turns = turns[-len(who) :]
    return _fitted([_narration(match, turn, who) for turn in turns], math.inf)


def story_for(match: Match, seat: int, who: Sequence[str], room: float, by_autopilot: bool) -> str:
    """Narrate the seat's last turn and all since. Past `room` lines, turns become headlines."""
    turns = _since_turn_of(match, seat, seat)
    narrations = [_narration(match, turn, who) for turn in turns]
    own_first = len(turns) > 1 and _seat_of(turns[0]) == seat
    if match.state.to_act == seat and own_first and not by_autopilot:
        # They know what they did themselves, but perhaps not what came of it.
        outcome = turns[0][1:]
        public = any(event.seen_by(None) for event in outcome)
        narrations[0] = _Narration(
            _narrated(match.game, outcome, who), narrations[0].brief if public else ""
        )
    return _fitted(narrations, room)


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


def _narration(match: Match, events: Sequence[Event], who: Sequence[str]) -> _Narration:
    # The types are part of the key, since events of two kinds are equal if their fields are.
    return _cached_narration(match.game, tuple(events), tuple(who), tuple(map(type, events)))


@cached_by_language(2048)  # A turn is told to every reader, until their own has come round.
def _cached_narration(
    game: AnyGame, events: Sequence[Event], who: Sequence[str], _: object
) -> _Narration:
    public = [event for event in events if event.seen_by(None)]
    private = _narrated(game, [event for event in events if not event.seen_by(None)], who)
    # Private events, such as the cards of an exchange, are never shortened.
    brief = lines(game.headline(public, who), private)
    return _Narration(_narrated(game, events, who), brief)


def _fitted(narrations: Sequence[_Narration], room: float) -> str:
    """Narrate every turn. As far as there is room, the longest are told in full first."""
    told = [each.brief for each in narrations]
    spare_lines = room - sum(map(phone_lines, told))
    spare_characters = _MOST_CHARACTERS - sum(map(len, told))
    for index, (whole, brief) in sorted(
        enumerate(narrations), key=lambda pair: -len(pair[1].whole)
    ):
        more_lines, more = phone_lines(whole) - phone_lines(brief), len(whole) - len(brief)
        if more_lines <= max(0, spare_lines) and more <= spare_characters:
            told[index] = whole
            spare_lines, spare_characters = spare_lines - more_lines, spare_characters - more
    return lines(*told)
