"""The fast CuBirds engine plays by the same rules as the real one."""

import random

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from games.cubirds.computer import playout
from games.cubirds.computer.hard import pack, true_table
from games.cubirds.computer.memory import Memory
from games.cubirds.moves import DRAW, FLOCKS, LAYS, NO_FLOCK
from games.cubirds.species import FULL_DECK, SPECIES, tally
from games.cubirds.state import HAND_SIZE, TURN_LIMIT
from games.match import Match
from games.registry import GAMES


class EnginesLuck:
    """Shuffles for the real rules into the order in which the engine would draw."""

    def __init__(self, table):
        self._table = table.copy()
        self.outcomes = {}

    def draw(self, occasion, cards, count):
        self._table[playout.PILE] = pack(tally(cards))
        return tuple(playout.top_card(self._table) for _ in range(count))


def play_on_table(table, move, turn_ends):
    if lay := LAYS.get(move):
        if playout.lay(table, lay.bird, lay.row, lay.side == "left"):
            playout.refill(table, lay.row)
    elif move == DRAW:
        playout.draw(table, table[playout.ACTOR], 2)
    elif move in FLOCKS:
        playout.flock(table, FLOCKS[move])
    if turn_ends:
        playout.end_turn(table)


def play_both(seed, players, refill_side, stubborn=None, first_turn=0):
    """Play one random game on both engines, comparing after every move; return its last state."""
    rng = random.Random(seed)
    match = Match.deal(GAMES["cubirds"], [0] * players, {"refill_side": refill_side}, rng)
    match = Match.at(match.game, match.state._replace(turns=first_turn))
    memories = [Memory(players) for _ in range(players)]
    table = true_table(match.state, memories[0])
    table[playout.LUCK] = seed
    luck = EnginesLuck(table)
    pile = luck.draw("", match.state.draw_pile, len(match.state.draw_pile))
    match = Match.at(match.game, match.state._replace(draw_pile=pile))
    while match.legal:
        before, move = match, rng.choice(match.legal)
        if stubborn:
            move = stubborn(before, move)
        match = match.play(move, luck)
        state = match.state
        play_on_table(table, move, state.turns > before.state.turns)
        if state.phase == "draw":
            assert playout.can_draw(table)
        elif state.phase == "flock":
            assert playout.flocks(table) == pack(tally(FLOCKS[m] for m in match.legal[:-1]))
        else:
            for seat, memory in enumerate(memories):
                memory.watch(e for e in match.events[len(before.events) :] if e.seen_by(seat))
            assert_same(table, state, memories)
    return match.state


def assert_same(table, state, memories):
    expected = true_table(state, memories[0])
    for seat, memory in enumerate(memories):
        expected[playout.SEEN_DISCARDED + seat] += pack(memory.own_discards)
    expected[playout.WINNERS] = sum(1 << seat for seat in state.winners)
    expected[playout.LUCK] = table[playout.LUCK]
    if state.winners:
        expected[playout.ACTOR] = table[playout.ACTOR]
    assert np.flatnonzero(table != expected).tolist() == []


@settings(max_examples=40, deadline=None)
@given(st.integers(0, 2**62), st.integers(2, 5), st.sampled_from(["left", "right"]))
@example(0, 2, "right")
def test_random_games_run_alike(seed, players, refill_side):
    assert play_both(seed, players, refill_side).winners


def test_stubborn_games_run_alike_to_their_rare_endings():
    def hoard(match, move):
        return {"draw": DRAW, "flock": NO_FLOCK}.get(match.state.phase, move)

    assert play_both(1, 5, "right", hoard).ending == "no-cards"
    assert play_both(1, 2, "right", hoard, first_turn=TURN_LIMIT - 20).ending == "turn-limit"


@pytest.mark.parametrize(
    ("constant", "rule"),
    [
        (playout.DECK, pack(FULL_DECK)),
        (playout.SMALL_FLOCK, pack([species.small_flock for species in SPECIES])),
        (playout.BIG_FLOCK, pack([species.big_flock for species in SPECIES])),
        (playout.HAND_SIZE, HAND_SIZE),
        (playout.LAST_TURN, TURN_LIMIT),
    ],
)
def test_the_engines_numbers_are_the_rules(constant, rule):
    assert constant == rule


def test_draws_are_fair():
    table = np.zeros(playout.FIELDS, np.int64)
    drawn = tally(playout.pick(table, playout.DECK) for _ in range(55_000))
    assert drawn == pytest.approx([500 * cards for cards in FULL_DECK], rel=0.06)
