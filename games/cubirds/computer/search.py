"""Guess the hidden cards, try a move, and play on for a few turns."""

from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from games.cubirds.computer import playout, policy
from games.cubirds.computer.packed import ONE_OF_EACH, at_least, birds, only, size
from games.cubirds.computer.playout import ACTOR, HAND, LUCK, PILE, SEATS, WINNERS, Table
from games.cubirds.computer.policy import NO_FLOCK, Evaluator
from games.jit import compiled

Integers: TypeAlias = NDArray[np.int64]
Chances: TypeAlias = NDArray[np.float64]

# A move is a row of four integers: one of these kinds, a species, a row, and 1 for the left side.
LAY, DRAW, NO_DRAW, FLOCK = range(4)

GUESSES = 6  # Hidden hands are dealt at most this many times, to fit how their owners played.
# Of guesses in which a rival passed up a clearly good flock, one in this many is kept.
UNLIKELY_ONE_IN = 6
CLEAR_GAIN = 0.1  # A flock is clearly good if it gains this much in log-odds.


class Knowledge(NamedTuple):
    table: Table  # `known_table` builds this.
    hand_sizes: Integers
    draw_size: int
    showed_no_flock: int  # A rival's bit is set if their last turn in this round showed no flock.


@compiled
def deal_unseen(knowledge: Knowledge, table: Table, luck: int) -> None:
    """Fill `table` with one random guess at where the unseen cards lie."""
    playout.copy(knowledge.table, table)
    table[LUCK] = luck
    for seat in range(table[SEATS]):
        hidden = knowledge.hand_sizes[seat] - size(table[HAND + seat])
        # The oldest cards are dealt first, since most is known about what they cannot be.
        for age in range(hidden, 0, -1):
            allowed = only(table[PILE], at_least(table[playout.MAYBE + seat], age * ONE_OF_EACH))
            card = birds(playout.pick(table, allowed if allowed else table[PILE]), 1)
            table[PILE] -= card
            table[HAND + seat] += card
    for _ in range(size(table[PILE]) - knowledge.draw_size):
        card = birds(playout.pick(table, table[PILE]), 1)
        table[PILE] -= card
        table[playout.DISCARD] += card


@compiled
def _fits_their_play(evaluator: Evaluator, knowledge: Knowledge, table: Table) -> bool:
    me, fits = table[ACTOR], True
    for seat in range(table[SEATS]):
        table[ACTOR] = seat
        if fits and (knowledge.showed_no_flock >> seat) & 1 and playout.flocks(table):
            missed = policy.best_flock(evaluator, table)[1] - policy.evaluate(
                evaluator, table, False
            )
            fits = missed < CLEAR_GAIN or playout.roll(table, UNLIKELY_ONE_IN) == 0
    table[ACTOR] = me
    return fits


@compiled
def evaluate_moves(
    evaluator: Evaluator, knowledge: Knowledge, moves: Integers, table: Table, log_odds: Chances
) -> None:
    """Fill `log_odds` with the network's estimates, which do not depend on the hidden cards."""
    for index in range(len(moves)):
        deal_unseen(knowledge, table, 0)
        kind, species, row, left = (
            moves[index, 0],
            moves[index, 1],
            moves[index, 2],
            moves[index, 3],
        )
        if kind == LAY:
            log_odds[index] = policy.evaluate_lay(evaluator, table, species, row, left == 1)
        elif kind == NO_DRAW:
            log_odds[index] = policy.best_flock(evaluator, table)[1]
        else:
            if kind == FLOCK and species != NO_FLOCK:
                playout.flock(table, species)
            log_odds[index] = policy.evaluate(evaluator, table, kind == DRAW)


@compiled
def _finish_turn(evaluator: Evaluator, table: Table, move: Integers) -> None:
    kind, species = move[0], move[1]
    if kind == LAY:
        policy.finish_from_lay(evaluator, table, species, move[2], move[3] == 1)
    elif kind == FLOCK:
        if species != NO_FLOCK:
            playout.flock(table, species)
        playout.end_turn(table)
    else:
        if kind == DRAW:
            playout.draw(table, table[ACTOR], 2)
        policy.finish_from_flock(evaluator, table)


@compiled
def _play_on(
    evaluator: Evaluator, table: Table, seat: int, own_turns: int, luck: Integers
) -> float:
    """Play on until the seat has had `own_turns` more turns, and return its chance of winning."""
    chance, turn = 0.0, 0
    while own_turns and not table[WINNERS]:
        # Each turn reseeds the generator, so that the moves being compared meet the same cards.
        table[LUCK] = luck[turn % len(luck)] + turn
        turn += 1
        mine = table[ACTOR] == seat
        estimate = policy.play_turn(evaluator, table)
        if mine:
            chance = estimate
            own_turns -= 1
    return playout.share_of_win(table, seat) if table[WINNERS] else chance


@compiled
def try_moves(
    evaluator: Evaluator,
    knowledge: Knowledge,
    moves: Integers,
    own_turns: int,
    luck: Integers,
    tables: Integers,
    chances: Chances,
) -> None:
    """Fill `chances[guess, move]`. Each guess has a row of `luck`. `tables` is scratch space."""
    guessed, table = tables[0], tables[1]
    for guess in range(len(luck)):
        deal_unseen(knowledge, guessed, luck[guess, 0])
        for _ in range(GUESSES - 1):
            if _fits_their_play(evaluator, knowledge, guessed):
                break
            deal_unseen(knowledge, guessed, guessed[LUCK])
        for move in range(len(moves)):
            playout.copy(guessed, table)
            _finish_turn(evaluator, table, moves[move])
            chances[guess, move] = _play_on(
                evaluator, table, guessed[ACTOR], own_turns, luck[guess, 1:]
            )


@compiled
def win_chance(
    evaluator: Evaluator, start: Table, seat: int, luck: Integers, table: Table
) -> float:
    """Return a seat's chance from the start of a turn, averaged over the rows of `luck`."""
    total = 0.0
    for sample in range(len(luck)):
        playout.copy(start, table)
        total += _play_on(evaluator, table, seat, 1, luck[sample])
    return total / len(luck)
