"""The easy player goes first, mostly plays its highest card, and ignores the special rule."""

import random
from collections.abc import Sequence

from games.astrobirdz.events import Event
from games.astrobirdz.moves import GO_FIRST, cards_in
from games.astrobirdz.view import View

RANDOM_SHARE = 0.5  # It plays this share of its cards at random.


def choose(view: View, events: Sequence[Event], seed: int, effort: float) -> str:
    if view.phase == "power":
        return GO_FIRST
    rng = random.Random(seed)
    if rng.random() < RANDOM_SHARE:
        return rng.choice(view.legal)
    return max(view.legal, key=lambda move: cards_in(move)[0].number)
