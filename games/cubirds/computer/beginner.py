"""The beginner has easy's aims, but looks no further than the first row in which it sees a take."""

import random
from collections.abc import Sequence

from games.cubirds.computer import easy
from games.cubirds.events import Event
from games.cubirds.moves import LAYS
from games.cubirds.rules import enclosed
from games.cubirds.view import View


def choose(view: View, events: Sequence[Event], seed: int, effort: float) -> str:
    if takes := [move for move in view.legal if move in LAYS and _takes_birds(view, move)]:
        row = LAYS[random.Random(seed).choice(takes)].row
        view = view._replace(legal=tuple(move for move in takes if LAYS[move].row == row))
    return easy.choose(view, events, seed, effort)


def _takes_birds(view: View, move: str) -> bool:
    bird, row, side = LAYS[move]
    return bool(enclosed(view.rows[row], bird, side))
