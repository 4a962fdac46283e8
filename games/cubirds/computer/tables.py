"""Convert the rules' states and views into the playout engine's arrays."""

from collections.abc import Sequence
from itertools import groupby

import numpy as np

from games.cubirds.computer import playout
from games.cubirds.computer.memory import Memory
from games.cubirds.computer.playout import Table
from games.cubirds.species import tally
from games.cubirds.state import State
from games.cubirds.view import View


def pack(counts: Sequence[int]) -> int:
    return int.from_bytes(bytes(counts), "little")


def _public_table(position: State | View, hand_sizes: Sequence[int], memory: Memory) -> Table:
    table = np.zeros(playout.FIELDS, np.int64)
    for index, row in enumerate(position.rows):
        table[playout.ROW + index] = pack(tally(row))
        blocks = enumerate(bird for bird, _ in groupby(row))
        table[playout.ORDER + index] = sum((bird + 1) << (4 * place) for place, bird in blocks)
    for seat, cards in enumerate(hand_sizes):
        hidden = cards - sum(memory.known[seat])
        table[playout.COLLECTION + seat] = pack(position.collections[seat])
        table[playout.KNOWN + seat] = pack(memory.known[seat])
        table[playout.MAYBE + seat] = pack([min(most, hidden) for most in memory.maybe[seat]])
        table[playout.SEEN_DISCARDED + seat] = pack(memory.public_discards)
    table[playout.SEATS] = len(hand_sizes)
    table[playout.ACTOR] = position.to_act or 0
    table[playout.TURNS] = position.turns
    table[playout.REFILL_LEFT] = position.refill_side == "left"
    return table


def true_table(state: State, memory: Memory) -> Table:
    """Put every card where it really is. Only a review may use this, never a player."""
    table = _public_table(state, [sum(hand) for hand in state.hands], memory)
    for seat, hand in enumerate(state.hands):
        table[playout.HAND + seat] = pack(hand)
    table[playout.PILE] = pack(tally(state.draw_pile))
    table[playout.DISCARD] = pack(state.discard)
    return table


def known_table(view: View, memory: Memory) -> Table:
    """Place the cards that the actor knows. The rest lie in the draw pile, for `deal_unseen`."""
    assert view.seat is not None
    table = _public_table(view, view.hand_sizes, memory)
    for seat, known in enumerate(memory.known):
        table[playout.HAND + seat] = pack(view.hand if seat == view.seat else known)
    table[playout.SEEN_DISCARDED + view.seat] += pack(memory.own_discards)
    table[playout.DISCARD] = table[playout.SEEN_DISCARDED + view.seat]
    rows, hands_and_collections = table[: playout.ORDER], table[playout.HAND : playout.KNOWN]
    placed = rows.sum() + hands_and_collections.sum() + table[playout.DISCARD]
    table[playout.PILE] = playout.DECK - placed
    return table
