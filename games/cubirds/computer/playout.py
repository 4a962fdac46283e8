"""The rules of CuBirds again, in place on one array of integers, for playouts.

Beside the cards, a table tracks what the seats know of each other. The piles have no
order: a draw picks at random, which is the same thing to someone who cannot see them.
"""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from games.cubirds.computer.packed import (
    KINDS,
    ONE_OF_EACH,
    at_least,
    birds,
    count,
    present,
    running_totals,
    size,
    wrapped,
)
from games.jit import compiled

Table: TypeAlias = NDArray[np.int64]

# These are packed counts, with the flamingo in the lowest byte and the robin in the highest.
DECK = 0x1414110D0D0A0A07
SMALL_FLOCK = 0x0606050404030302
BIG_FLOCK = 0x0909070606040403
HAND_SIZE = 8
LAST_TURN = 500

# The constants below are indexes into a table's array. Each of the four rows has these:
ROW = 0  # These packed counts are the row's cards.
ORDER = 4  # A row's blocks run from the left, in four bits each, as species + 1.
# Each seat has these:
HAND = 8  # These packed counts are the seat's hand.
COLLECTION = 13  # These packed counts are the seat's collection.
KNOWN = 18  # These packed counts are the cards that everyone saw the seat take.
MAYBE = 23  # These count how many of the seat's newest other cards could be each species.
SEEN_DISCARDED = 28  # These packed counts are the discards that the seat can name.
# The table has one of each of these:
PILE = 33  # These packed counts are the draw pile.
DISCARD = 34  # These packed counts are the discards.
SEATS = 35
ACTOR = 36
TURNS = 37
WINNERS = 38  # Each seat has one bit.
REFILL_LEFT = 39
LUCK = 40  # This is the random generator's state.
FIELDS = 41


@compiled
def copy(source: Table, target: Table) -> None:
    for field in range(FIELDS):
        target[field] = source[field]


@compiled
def roll(table: Table, sides: int) -> int:
    """Return a random number below `sides`, from Knuth's 64-bit congruential generator."""
    table[LUCK] = wrapped(table[LUCK], 6364136223846793005, 1442695040888963407)
    return int((((table[LUCK] >> 33) & 0x7FFFFFFF) * sides) >> 31)


@compiled
def pick(table: Table, counts: int) -> int:
    """Return the species of a random card among packed counts, which must not be empty."""
    return size(at_least(roll(table, size(counts)) * ONE_OF_EACH, running_totals(counts)))


@compiled
def can_draw(table: Table) -> bool:
    return bool(table[PILE] != 0 or table[DISCARD] != 0)


@compiled
def top_card(table: Table) -> int:
    """Take a card from the piles, which must hold one."""
    if table[PILE] == 0:
        table[PILE] = table[DISCARD]
        table[DISCARD] = 0
        for seat in range(table[SEATS]):
            table[SEEN_DISCARDED + seat] = 0
    species = pick(table, table[PILE])
    table[PILE] -= birds(species, 1)
    return species


@compiled
def _show(table: Table, species: int) -> int:
    """Take a species out of the actor's hand, in sight of all, and return how many there were."""
    seat = table[ACTOR]
    shown = count(table[HAND + seat], species)
    known = count(table[KNOWN + seat], species)
    table[HAND + seat] -= birds(species, shown)
    table[KNOWN + seat] -= birds(species, known)
    # Shown cards that were not known are taken to be the oldest that they could have been, so that
    # the real hand is never ruled out.
    limit = count(table[MAYBE + seat], species)
    surprises = shown - known
    maybe = 0
    for other in range(KINDS):
        cards = count(table[MAYBE + seat], other)
        if other != species:
            maybe += birds(other, max(0, min(cards, max(cards, limit) - surprises)))
    table[MAYBE + seat] = maybe
    return shown


@compiled
def _extend(order: int, species: int, left: bool) -> int:
    if left:
        return (order << 4) | (species + 1)
    shift = 0
    while order >> shift:
        shift += 4
    return order | ((species + 1) << shift)


@compiled
def lay(table: Table, species: int, row: int, left: bool) -> bool:
    """Lay a species and say whether it took anything. The row is not yet refilled."""
    order = table[ORDER + row]
    taken = 0
    if count(table[ROW + row], species) == 0:
        order = _extend(order, species, left)
    else:
        shift = 0
        while (order >> shift) & 15 != species + 1:
            shift += 4
        if left:
            enclosed = order & ((1 << shift) - 1)
            order >>= shift
        else:
            enclosed = order >> (shift + 4)
            order &= (1 << (shift + 4)) - 1
        while enclosed:
            block = (enclosed & 15) - 1
            taken += birds(block, count(table[ROW + row], block))
            enclosed >>= 4
    table[ORDER + row] = order
    table[ROW + row] += birds(species, _show(table, species)) - taken
    table[HAND + table[ACTOR]] += taken
    table[KNOWN + table[ACTOR]] += taken
    return taken != 0


@compiled
def refill(table: Table, row: int) -> None:
    while table[ORDER + row] < 16 and can_draw(table):
        species = top_card(table)
        if count(table[ROW + row], species) == 0:
            table[ORDER + row] = _extend(table[ORDER + row], species, table[REFILL_LEFT] != 0)
        table[ROW + row] += birds(species, 1)


@compiled
def draw(table: Table, seat: int, cards: int) -> None:
    for _ in range(cards):
        if can_draw(table):
            table[HAND + seat] += birds(top_card(table), 1)
            table[MAYBE + seat] += ONE_OF_EACH


@compiled
def flocks(table: Table) -> int:
    """Return one bird of each species that the actor could flock."""
    return at_least(table[HAND + table[ACTOR]], SMALL_FLOCK)


@compiled
def flock(table: Table, species: int) -> None:
    shown = _show(table, species)
    kept = 2 if shown >= count(BIG_FLOCK, species) else 1
    collection = table[COLLECTION + table[ACTOR]] + birds(species, kept)
    table[COLLECTION + table[ACTOR]] = collection
    table[DISCARD] += birds(species, shown - kept)
    for seat in range(table[SEATS]):
        table[SEEN_DISCARDED + seat] += birds(species, shown - kept)
    if size(present(collection)) >= 7 or size(at_least(collection, 3 * ONE_OF_EACH)) >= 2:
        table[WINNERS] = 1 << table[ACTOR]


@compiled
def _largest_collections(table: Table) -> int:
    most = winners = 0
    for seat in range(table[SEATS]):
        collected = size(table[COLLECTION + seat])
        if collected > most:
            most, winners = collected, 0
        if collected == most:
            winners |= 1 << seat
    return winners


@compiled
def _new_round(table: Table) -> None:
    seats = table[SEATS]
    known = 0
    for seat in range(seats):
        known += table[KNOWN + seat]
    for seat in range(seats):
        table[SEEN_DISCARDED + seat] += known + table[HAND + seat] - table[KNOWN + seat]
        table[DISCARD] += table[HAND + seat]
        table[HAND + seat] = table[KNOWN + seat] = table[MAYBE + seat] = 0
    if size(table[PILE] + table[DISCARD]) < HAND_SIZE * seats:
        table[WINNERS] = _largest_collections(table)
        return
    for offset in range(seats):
        draw(table, (table[ACTOR] + offset) % seats, HAND_SIZE)


@compiled
def end_turn(table: Table) -> None:
    table[TURNS] += 1
    if table[WINNERS]:
        return
    if table[TURNS] >= LAST_TURN:
        table[WINNERS] = _largest_collections(table)
    elif table[HAND + table[ACTOR]] == 0:
        _new_round(table)
    else:
        table[ACTOR] = (table[ACTOR] + 1) % table[SEATS]


@compiled
def share_of_win(table: Table, seat: int) -> float:
    """Return the seat's share of a finished game's one point, which the winners split."""
    winners = 0
    for other in range(table[SEATS]):
        winners += (table[WINNERS] >> other) & 1
    return float(((table[WINNERS] >> seat) & 1) / winners)
