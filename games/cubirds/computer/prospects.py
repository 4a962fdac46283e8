"""What a hand or a lay offers, worked out from one seat's view."""

from collections.abc import Sequence
from typing import NamedTuple

from games.cubirds.moves import LAYS, SIDES
from games.cubirds.rules import enclosed, flock_wins, with_item
from games.cubirds.species import BIRDS, SPECIES, Counts, flock_keeps, tally
from games.cubirds.state import Row
from games.cubirds.view import View


class Flock(NamedTuple):
    """The better of two flocks sorts higher."""

    wins: bool
    kept: int
    new_species: bool
    bird: int
    held: int


class Laid(NamedTuple):
    """This is a lay's result, before any refill or draw."""

    move: str
    bird: int
    taken: Row
    hand: Counts
    rows: tuple[Row, ...]
    together: int  # This many birds of the species laid lie side by side in its row.


def laid(view: View, move: str) -> Laid:
    bird, index, side = LAYS[move]
    row, cards = view.rows[index], (bird,) * view.hand[bird]
    taken = enclosed(row, bird, side)
    row = cards + row[len(taken) :] if side == "left" else row[: len(row) - len(taken)] + cards
    rows = (*view.rows[:index], row, *view.rows[index + 1 :])
    hand = tally(taken, with_item(view.hand, bird, 0))
    return Laid(move, bird, taken, hand, rows, row.count(bird))


def held(hand: Counts) -> list[int]:
    return [bird for bird in BIRDS if hand[bird]]


def short_by(bird: int, cards: int) -> int:
    return max(0, SPECIES[bird].small_flock - cards)


def short_of_big(bird: int, cards: int) -> int:
    return max(0, SPECIES[bird].big_flock - cards)


def flock_of(bird: int, cards: int, collection: Counts) -> Flock:
    wins = flock_wins(collection, bird, cards)
    return Flock(wins, flock_keeps(bird, cards), not collection[bird], bird, cards)


def flocks(hand: Counts, collection: Counts) -> list[Flock]:
    """Return the flocks that the hand could show, best first."""
    ready = (bird for bird in BIRDS if flock_keeps(bird, hand[bird]))
    return sorted((flock_of(bird, hand[bird], collection) for bird in ready), reverse=True)


def can_go_out(hand: Counts) -> bool:
    birds = held(hand)
    return len(birds) <= 1 and all(flock_keeps(bird, hand[bird]) for bird in birds)


def threat(rows: Sequence[Row], known: Sequence[int], collection: Counts) -> Flock | None:
    """The best flock that a player could gain from these rows with the cards known to be theirs."""
    takes = {
        enclosed(row, bird, side) for bird in BIRDS if known[bird] for row in rows for side in SIDES
    }
    found = (
        flock_of(bird, cards, collection)
        for taken in takes
        for bird in set(taken)
        if flock_keeps(bird, cards := known[bird] + taken.count(bird))
        > flock_keeps(bird, known[bird])
    )
    return max(found, default=None)
