"""Describe a table to the network, as rows of its weights, from only what the actor knows."""

from itertools import accumulate
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from games.cubirds.computer.packed import (
    KINDS,
    ONE_OF_EACH,
    at_least,
    count,
    larger,
    only,
    present,
    size,
    without,
)
from games.cubirds.computer.playout import (
    ACTOR,
    COLLECTION,
    DECK,
    HAND,
    HAND_SIZE,
    KNOWN,
    MAYBE,
    PILE,
    ROW,
    SEATS,
    SEEN_DISCARDED,
    Table,
)
from games.jit import compiled

Features: TypeAlias = NDArray[np.uint16]

# Species with the same numbers (owl and toucan, say) are one family and share their weights.
_FAMILY = 0x0404030202010100
_FAMILIES = 5

# How many values each fact can take, in the order in which `describe` gives them.
_SPECIES_RANGES = (40, 40, 16, 36, 40, 40, 50, 40)
_TABLE_RANGES = (18, 25, 99, 56, 56, 56, 48, 54)
_SPECIES_START = (0, *accumulate(_SPECIES_RANGES))
_FAMILY_ROWS = _SPECIES_START[-1]
_TABLE_START = tuple(accumulate(_TABLE_RANGES, initial=_FAMILIES * _FAMILY_ROWS))

GROUP = 8  # There are this many facts about each species, and about the table as a whole.
FEATURES = GROUP * (KINDS + 1)
TABLE_ROWS = sum(_TABLE_RANGES)
FEATURE_ROWS = _TABLE_START[-1]


@compiled
def _capped(counts: int, most: int) -> int:
    return counts + most * ONE_OF_EACH - larger(counts, most * ONE_OF_EACH)


@compiled
def _progress(collection: int) -> int:
    """Encode the species collected and the birds toward two sets of three as a number below 56."""
    kinds = size(present(collection))
    pairs = size(at_least(collection, 2 * ONE_OF_EACH))
    triples = size(at_least(collection, 3 * ONE_OF_EACH))
    return 7 * min(kinds, 7) + min(kinds, 2) + min(pairs, 2) + min(triples, 2)


@compiled
def _within_reach(table: Table, hand: int) -> int:
    """Return the largest block of each species that one lay from this hand could take."""
    held = present(hand)
    reach = 0
    for row in range(4):
        keys = present(table[ROW + row]) & held
        if keys & (keys - 1):
            reach = larger(reach, table[ROW + row])
        elif keys:
            reach = larger(reach, without(table[ROW + row], keys))
    return reach


@compiled
def _after_taking(hand: int, blocks: int) -> int:
    """Return how many of each species the hand would hold with its block, or 0 if it has none."""
    return only(_capped(hand + blocks, 9), present(blocks))


@compiled
def describe(table: Table, drawing: bool, out: Features) -> None:
    """Describe the table as the actor ends a turn, or is about to draw two cards."""
    seats, me = table[SEATS], table[ACTOR]
    rival = me + 1 if me + 1 < seats else 0
    hand = table[HAND + me]
    new_round = hand == 0 and not drawing

    # The next seat is described in full; of the others, only the one with most birds.
    unseen = DECK - hand - table[SEEN_DISCARDED + me]
    leader_collection = leader_known = 0
    fewest_lays = 8
    for offset in range(seats):
        seat = me + offset - (seats if me + offset >= seats else 0)
        unseen -= table[COLLECTION + seat]
        if offset == 0:
            continue
        known = table[KNOWN + seat]
        unseen -= known
        if not new_round:
            lays = size(present(known)) + (size(table[HAND + seat] - known) + 1) // 2
            fewest_lays = min(fewest_lays, lays)
        if offset > 1 and size(table[COLLECTION + seat]) > size(leader_collection):
            leader_collection = table[COLLECTION + seat]
            leader_known = 0 if new_round else known

    largest_block = rows_with = 0
    for row in range(4):
        unseen -= table[ROW + row]
        largest_block = larger(largest_block, table[ROW + row])
        rows_with += present(table[ROW + row])

    known = 0 if new_round else table[KNOWN + rival]
    hidden = HAND_SIZE if new_round else size(table[HAND + rival] - known)
    maybe = HAND_SIZE * ONE_OF_EACH if new_round else table[MAYBE + rival]
    mine = _capped(table[COLLECTION + me], 3)
    theirs = _capped(table[COLLECTION + rival], 3)

    # Each fact is worked out for all eight species at once, with a byte for each.
    facts = (
        4 * _capped(hand, 9) + mine,
        4 * _capped(known, 9) + theirs,
        _capped(unseen, 15),
        4 * _capped(maybe, 8) + theirs,
        4 * _after_taking(hand, _within_reach(table, hand)) + mine,
        4 * _after_taking(known, _within_reach(table, known)) + theirs,
        5 * _after_taking(known, largest_block) + rows_with,
        4 * _capped(leader_known, 9) + _capped(leader_collection, 3),
    )
    for fact in range(GROUP):
        for species in range(KINDS):
            start = count(_FAMILY, species) * _FAMILY_ROWS + _SPECIES_START[fact]
            out[GROUP * species + fact] = start + count(facts[fact], species)

    kinds = size(present(hand))
    overall = (
        2 * kinds + int(drawing),
        min(size(hand), 24),
        11 * size(present(known)) + min(hidden, 10),
        _progress(mine),
        _progress(theirs),
        _progress(leader_collection),
        12 * (seats - 2) + min(size(table[PILE]) // 8, 11),
        9 * min(kinds, 5) + fewest_lays,
    )
    for fact in range(GROUP):
        out[GROUP * KINDS + fact] = _TABLE_START[fact] + overall[fact]
