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


class Judge(NamedTuple):
    """A judge holds the network's weights and its scratch arrays."""

    weights: Matrix
    activations: Matrix
    features: Features
    after_lay: Table
    after_flock: Table


def new_judge(weights: Matrix) -> Judge:
    return Judge(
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
def appraise(judge: Judge, table: Table, drawing: bool) -> float:
    if table[WINNERS]:
        return WON
    describe(table, drawing, judge.features)
    return forward(judge.weights, judge.features, judge.activations)


@compiled
def best_flock(judge: Judge, table: Table) -> tuple[int, float]:
    """The species to flock, or NO_FLOCK, and the log-odds of winning after that."""
    best, best_odds = NO_FLOCK, appraise(judge, table, False)
    possible = playout.flocks(table)
    for species in range(KINDS):
        if count(possible, species):
            playout.copy(table, judge.after_flock)
            playout.flock(judge.after_flock, species)
            odds = appraise(judge, judge.after_flock, False)
            if odds > best_odds:
                best, best_odds = species, odds
    return best, best_odds


@compiled
def best_draw(judge: Judge, table: Table) -> tuple[bool, float]:
    """Whether to draw after a lay that took nothing, and the log-odds of winning."""
    if not playout.can_draw(table):
        return False, best_flock(judge, table)[1]
    drawing = appraise(judge, table, True)
    # Declining the draw pays only when the hand is nearly empty.
    if size(present(table[HAND + table[ACTOR]])) > 3:
        return True, drawing
    declining = best_flock(judge, table)[1]
    return drawing > declining, max(drawing, declining)


@compiled
def appraise_lay(judge: Judge, table: Table, species: int, row: int, left: bool) -> float:
    playout.copy(table, judge.after_lay)
    if playout.lay(judge.after_lay, species, row, left):
        return best_flock(judge, judge.after_lay)[1]
    return best_draw(judge, judge.after_lay)[1]


@compiled
def _takes(table: Table, species: int, row: int, left: bool) -> bool:
    if count(table[ROW + row], species) == 0:
        return False
    order = table[ORDER + row]
    while not left and order > 15:
        order >>= 4
    return bool(order & 15 != species + 1)


@compiled
def best_lay(judge: Judge, table: Table) -> tuple[int, int, bool]:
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
            odds = appraise_lay(judge, table, species, row, left)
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
                odds = appraise_lay(judge, table, quiet, row, left)
                if odds > best_odds:
                    best, best_odds = (quiet, row, left), odds
    return best


@compiled
def finish_from_flock(judge: Judge, table: Table) -> float:
    """Flock if that is best and end the turn. Returns the actor's chance of winning."""
    species, odds = best_flock(judge, table)
    if species != NO_FLOCK:
        playout.flock(table, species)
    playout.end_turn(table)
    return chance(odds)


@compiled
def finish_from_lay(judge: Judge, table: Table, species: int, row: int, left: bool) -> float:
    if playout.lay(table, species, row, left):
        playout.refill(table, row)
    elif best_draw(judge, table)[0]:
        playout.draw(table, table[ACTOR], 2)
    return finish_from_flock(judge, table)


@compiled
def play_turn(judge: Judge, table: Table) -> float:
    species, row, left = best_lay(judge, table)
    return finish_from_lay(judge, table, species, row, left)
