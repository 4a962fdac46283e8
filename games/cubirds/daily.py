"""A daily deal of CuBirds is won in as few turns as may be. A loss counts its collection."""

from collections.abc import Sequence

from games.base import DailyRules
from games.cubirds.events import Event, Turn
from games.cubirds.state import State
from games.words import tr_plural, translatable


def _points(state: State, events: Sequence[Event], seat: int) -> int:
    if state.winners != (seat,):
        return sum(state.collections[seat])
    return -sum(isinstance(event, Turn) and event.seat == seat for event in events)


def _in_words(won: bool, points: int) -> str:
    if won:
        return tr_plural("Won in {count} turn", "Won in {count} turns", -points)
    return tr_plural("No win, {count} bird collected", "No win, {count} birds collected", points)


DAILY = DailyRules({}, translatable("Win in as few turns as you can."), _points, _in_words)
