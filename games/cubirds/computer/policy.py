"""Play a turn by the network's judgement alone. Every seat of a playout plays like this."""

import math
from typing import NamedTuple

import numpy as np

from games.cubirds.computer import playout
from games.cubirds.computer.features import FEATURES, Features, describe
from games.cubirds.computer.network import ACTIVATION_ROWS, Matrix, aligned_zeros, forward
from games.cubirds.computer.packed import KINDS, count, present, size
from games.cubirds.computer.playout import ACTOR, FIELDS, HAND, ORDER, ROW, WINNERS, Table
from games.jit import compiled

NO_FLOCK = -1
WON = 30.0  # No estimate reaches these log-odds.


class Evaluator(NamedTuple):
    """An evaluator holds the network's weights and its scratch arrays."""

    weights: Matrix
    activations: Matrix
    features: Features
    after_lay: Table
    after_flock: Table


def new_evaluator(weights: Matrix) -> Evaluator:
    return Evaluator(
        weights,
        aligned_zeros(ACTIVATION_ROWS),
        np.zeros(FEATURES, np.uint16),
        np.zeros(FIELDS, np.int64),
        np.zeros(FIELDS, np.int64),
    )


@compiled
def chance(log_odds: float) -> float:
    return 1 / (1 + math.exp(-log_odds))


@compiled
def evaluate(evaluator: Evaluator, table: Table, drawing: bool) -> float:
    if table[WINNERS]:
        return WON
    describe(table, drawing, evaluator.features)
    return forward(evaluator.weights, evaluator.features, evaluator.activations)


@compiled
def best_flock(evaluator: Evaluator, table: Table) -> tuple[int, float]:
    """Return the species to flock, or NO_FLOCK, and the log-odds of winning after that."""
    best, best_odds = NO_FLOCK, evaluate(evaluator, table, False)
    possible = playout.flocks(table)
    for species in range(KINDS):
        if count(possible, species):
            playout.copy(table, evaluator.after_flock)
            playout.flock(evaluator.after_flock, species)
            odds = evaluate(evaluator, evaluator.after_flock, False)
            if odds > best_odds:
                best, best_odds = species, odds
    return best, best_odds


@compiled
def best_draw(evaluator: Evaluator, table: Table) -> tuple[bool, float]:
    """Return whether to draw after a lay that took nothing, and the log-odds of winning."""
    if not playout.can_draw(table):
        return False, best_flock(evaluator, table)[1]
    drawing = evaluate(evaluator, table, True)
    # Declining the draw pays only when the hand is nearly empty.
    if size(present(table[HAND + table[ACTOR]])) > 3:
        return True, drawing
    declining = best_flock(evaluator, table)[1]
    return drawing > declining, max(drawing, declining)


@compiled
def evaluate_lay(evaluator: Evaluator, table: Table, species: int, row: int, left: bool) -> float:
    playout.copy(table, evaluator.after_lay)
    if playout.lay(evaluator.after_lay, species, row, left):
        return best_flock(evaluator, evaluator.after_lay)[1]
    return best_draw(evaluator, evaluator.after_lay)[1]


@compiled
def _takes(table: Table, species: int, row: int, left: bool) -> bool:
    if count(table[ROW + row], species) == 0:
        return False
    order = table[ORDER + row]
    while not left and order > 15:
        order >>= 4
    return bool(order & 15 != species + 1)


@compiled
def best_lay(evaluator: Evaluator, table: Table) -> tuple[int, int, bool]:
    """Return the best lay as its species, row and side.

    Every lay that takes cards is tried. Of those that take nothing, each species is tried in one
    place, and only the best species is tried in the other rows.
    """
    best, best_odds = (0, 0, False), -math.inf
    quiet, quiet_row, quiet_odds = -1, 0, -math.inf
    for species in range(KINDS):
        if count(table[HAND + table[ACTOR]], species) == 0:
            continue
        tried_quietly = False
        for place in range(8):
            row, left = (place // 2 + species) % 4, place % 2 == 0
            takes = _takes(table, species, row, left)
            if tried_quietly and not takes:
                continue
            odds = evaluate_lay(evaluator, table, species, row, left)
            if odds > best_odds:
                best, best_odds = (species, row, left), odds
            if not takes:
                tried_quietly = True
                if odds > quiet_odds:
                    quiet, quiet_row, quiet_odds = species, row, odds
    if quiet >= 0 and quiet_odds > best_odds - 0.25:
        for row in range(4):
            left = not _takes(table, quiet, row, True)
            if row != quiet_row and not _takes(table, quiet, row, left):
                odds = evaluate_lay(evaluator, table, quiet, row, left)
                if odds > best_odds:
                    best, best_odds = (quiet, row, left), odds
    return best


@compiled
def finish_from_flock(evaluator: Evaluator, table: Table) -> float:
    """Flock if that is best and end the turn. Returns the actor's chance of winning."""
    species, odds = best_flock(evaluator, table)
    if species != NO_FLOCK:
        playout.flock(table, species)
    playout.end_turn(table)
    return chance(odds)


@compiled
def finish_from_lay(
    evaluator: Evaluator, table: Table, species: int, row: int, left: bool
) -> float:
    if playout.lay(table, species, row, left):
        playout.refill(table, row)
    elif best_draw(evaluator, table)[0]:
        playout.draw(table, table[ACTOR], 2)
    return finish_from_flock(evaluator, table)


@compiled
def play_turn(evaluator: Evaluator, table: Table) -> float:
    species, row, left = best_lay(evaluator, table)
    return finish_from_lay(evaluator, table, species, row, left)
