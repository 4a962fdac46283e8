"""The strong player trusts the network's first opinion, a little blurred, and never plays on."""

import random
from collections.abc import Sequence

from games.cubirds.computer.hard import first_opinion
from games.cubirds.events import Event
from games.cubirds.view import View

NOISE = 0.05  # This is the standard deviation of its error in judging a move, in log-odds.


def choose(view: View, events: Sequence[Event], seed: int, effort: float) -> str:
    rng, odds = random.Random(seed), first_opinion(view, events)
    return max(odds, key=lambda move: rng.gauss(odds[move], NOISE))
