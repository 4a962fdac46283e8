"""A whole position that fits all that one seat knows, on which the rules can be tried."""

import random
from collections.abc import Sequence
from itertools import islice
from operator import add

from games.cubirds.computer.memory import recall
from games.cubirds.events import Event
from games.cubirds.species import spread, tally
from games.cubirds.state import State
from games.cubirds.view import View


def guessed_state(view: View, events: Sequence[Event], rng: random.Random) -> State:
    memory = recall(view, events)
    cards = spread(memory.unseen(view))
    unseen = iter(rng.sample(cards, len(cards)))
    known = (view.hand if seat == view.seat else each for seat, each in enumerate(memory.known))
    hands = tuple(
        tally(islice(unseen, size - sum(held)), tuple(held))
        for held, size in zip(known, view.hand_sizes, strict=True)
    )
    draw_pile = tuple(islice(unseen, view.draw_size))
    discard = tally(unseen, tuple(map(add, memory.public_discards, memory.own_discards)))
    public = (view.dealer, view.to_act, view.refill_side)
    state = State(view.rows, hands, view.collections, draw_pile, discard, *public)
    return state._replace(turns=view.turns, phase=view.phase, so_far=view.so_far)
