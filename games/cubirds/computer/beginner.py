"""The beginner has easy's aims, but looks no further than the first row in which it sees a take."""

import random
from collections.abc import Sequence

from games.cubirds.computer import easy
from games.cubirds.events import Event
from games.cubirds.moves import LAYS
from games.cubirds.view import View


def choose(view: View, events: Sequence[Event], seed: int, effort: float) -> str:
    if takes := [move for move in view.legal if move in LAYS and view.taken_by(move)]:
        row = LAYS[random.Random(seed).choice(takes)].row
        view = view._replace(legal=tuple(move for move in takes if LAYS[move].row == row))
    return easy.choose(view, events, seed, effort)
