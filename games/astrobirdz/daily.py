"""A daily deal of Astrobirdz is a short series, scored by its margin."""

from collections.abc import Sequence

from games.astrobirdz.events import Event
from games.astrobirdz.state import State
from games.base import DailyRules
from games.words import tr, tr_plural, translatable


def _points(state: State, events: Sequence[Event], seat: int) -> int:
    others = (points for index, points in enumerate(state.scores) if index != seat)
    return state.scores[seat] - max(others)


def _in_words(won: bool, points: int) -> str:
    if won:
        return tr_plural("Won by {count} point", "Won by {count} points", points)
    if points == 0:
        return tr("Level on points")
    return tr_plural("Lost by {count} point", "Lost by {count} points", -points)


DAILY = DailyRules(
    {"hands": 3}, translatable("Win the series by as many points as you can."), _points, _in_words
)
