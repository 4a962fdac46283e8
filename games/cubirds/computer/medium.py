"""A sound player that plans its own turn to the end, and no further."""

import math
import random
from collections.abc import Sequence
from functools import cache, lru_cache

from games.cubirds.events import Event
from games.cubirds.moves import DRAW, FLOCK_OF, LAYS, NO_DRAW, NO_FLOCK
from games.cubirds.rules import enclosed, winning_way, with_item
from games.cubirds.species import BIRDS, SPECIES, Counts, flock_keeps, tally
from games.cubirds.view import View

# Everything is priced in flocks: 1 is a small flock that the collection needs.
WIN = 1000.0
SET_BIRD = 2.2  # A bird toward two sets of three counts this many times one toward seven species.
ANY_BIRD = 0.55
IN_HAND = 0.68  # A flock has this share of its worth while it is still in the hand.
TWO_CARDS = 0.3
GOING_OUT = 1.65
RIVALS_CARD = 0.035  # Going out gains this much for each card that the average rival loses.
ONE_LAY_LEFT = 0.36  # A hand of one species has this share of the worth of going out.
GIFT = 0.19  # The next player is assumed to gain this share of a laid block's worth.


def choose(view: View, events: Sequence[Event], seed: int, effort: float) -> str:
    planner = _Planner(view)
    if view.phase == "flock":
        return planner.best_ending(view.hand)[1]
    if view.phase == "draw":
        declining = planner.best_ending(view.hand)[0]
        return DRAW if planner.best_ending(view.hand, drawing=True)[0] > declining else NO_DRAW
    moves = list(view.legal)
    random.Random(seed).shuffle(moves)  # Shuffling breaks ties between equal lays at random.
    return max(moves, key=planner.lay)


def _collection_value(collection: Counts) -> float:
    """Return minus the flocks still needed, as a soft minimum over the two ways to win."""
    if winning_way(collection):
        return WIN
    species_short = collection.count(0) - 1
    sets_short = sum(max(0, 3 - birds) for birds in sorted(collection)[-2:])
    return math.log(math.exp(-species_short) + math.exp(-SET_BIRD * sets_short))


@lru_cache(maxsize=256)
def _gains(collection: Counts) -> tuple[tuple[float, ...], ...]:
    """Return, for each species, the worth of collecting no bird, one bird or two."""
    now = _collection_value(collection)
    return tuple(
        tuple(
            _collection_value(with_item(collection, bird, collection[bird] + kept))
            - now
            + ANY_BIRD * kept
            for kept in range(3)
        )
        for bird in BIRDS
    )


@cache
def _nearness(bird: int, held: int) -> tuple[float, float]:
    species = SPECIES[bird]
    return min(1, held / species.small_flock) ** 2, min(1, held / species.big_flock) ** 3


def _potential(gains: Sequence[float], bird: int, held: int) -> float:
    """Return the worth of cards still in the hand. It is capped, as a win is not yet certain."""
    small, big = _nearness(bird, held)
    one, two = min(gains[1], 3), min(gains[2], 3.5)
    return IN_HAND * (one * small + (two - one) * big)


class _Planner:
    def __init__(self, view: View) -> None:
        assert view.seat is not None
        rivals = len(view.hand_sizes) - 1
        rivals_cards = (sum(view.hand_sizes) - view.hand_sizes[view.seat]) / rivals
        self._view = view
        self._gains = _gains(view.collections[view.seat])
        self._next_players_gains = _gains(view.collections[(view.seat + 1) % (rivals + 1)])
        self._going_out = GOING_OUT + RIVALS_CARD * rivals_cards
        self._endings: dict[tuple[Counts, bool], tuple[float, str]] = {}

    def lay(self, move: str) -> float:
        view = self._view
        bird, row, side = LAYS[move]
        taken = enclosed(view.rows[row], bird, side)
        hand = tally(taken, with_item(view.hand, bird, 0))
        worth = self.best_ending(hand)[0]
        if not taken and view.draw_size + view.discard_size:
            worth = max(worth, self.best_ending(hand, drawing=True)[0])
        block = view.hand[bird] + view.rows[row].count(bird)
        return worth - GIFT * _potential(self._next_players_gains[bird], bird, block + 1)

    def best_ending(self, hand: Counts, drawing: bool = False) -> tuple[float, str]:
        """Return the worth of the best way to end the turn, flocking or not, and its move."""
        if (hand, drawing) not in self._endings:
            self._endings[hand, drawing] = max(self._ways_to_end(hand, drawing))
        return self._endings[hand, drawing]

    def _ways_to_end(self, hand: Counts, drawing: bool) -> list[tuple[float, str]]:
        potentials = {b: _potential(self._gains[b], b, hand[b]) for b in BIRDS if hand[b]}
        total, kinds = sum(potentials.values()), len(potentials)
        ways = [(total + self._tempo(kinds, drawing), NO_FLOCK)]
        for bird, potential in potentials.items():
            if kept := flock_keeps(bird, hand[bird]):
                rest = total - potential + self._tempo(kinds - 1, drawing)
                ways.append((self._gains[bird][kept] + rest, FLOCK_OF[bird]))
        return ways

    def _tempo(self, kinds_left: int, drawing: bool) -> float:
        if drawing:
            return TWO_CARDS
        if kinds_left == 0:
            return self._going_out
        return ONE_LAY_LEFT * self._going_out if kinds_left == 1 else 0
