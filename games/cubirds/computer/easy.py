"""The easy player gathers whatever is nearest to a flock, and shows every flock at once."""

import random
from collections.abc import Sequence

from games.cubirds.events import Event
from games.cubirds.moves import DRAW, FLOCKS, LAYS, NO_DRAW
from games.cubirds.rules import enclosed, flock_wins, with_item
from games.cubirds.species import SPECIES, flock_keeps, tally
from games.cubirds.view import View

NOISE = 0.2  # Random noise adds at most this much to a lay's score.


def choose(view: View, events: Sequence[Event], seed: int, effort: float) -> str:
    rng = random.Random(seed)
    if view.phase == "draw":
        return DRAW if any(view.hand) else NO_DRAW
    if view.phase == "flock":
        return max(
            (move for move in view.legal if move in FLOCKS), key=lambda m: _flock_rank(view, m)
        )
    return max(view.legal, key=lambda move: _lay_score(view, move) + NOISE * rng.random())


def _flock_rank(view: View, move: str) -> tuple[bool, int]:
    assert view.seat is not None
    bird, collection = FLOCKS[move], view.collections[view.seat]
    return flock_wins(collection, bird, view.hand[bird]), flock_keeps(bird, view.hand[bird])


def _lay_score(view: View, move: str) -> float:
    """Score how near to flocks the hand would be, ignoring what the collection needs."""
    bird, row, side = LAYS[move]
    hand = tally(enclosed(view.rows[row], bird, side), with_item(view.hand, bird, 0))
    return sum((held / kind.small_flock) ** 2 for held, kind in zip(hand, SPECIES, strict=True))
