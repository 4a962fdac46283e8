"""A small network that estimates the actor's chance of winning.

Each species passes through the same layer, in the context of the whole table. The results
are summed and go through one dense layer. All weights are rows of a single matrix.
"""

from functools import cache
from importlib.resources import files
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from games.cubirds.computer.features import FEATURE_ROWS, GROUP, TABLE_ROWS, Features
from games.cubirds.computer.packed import KINDS
from games.jit import compiled

Matrix: TypeAlias = NDArray[np.float32]

WIDTH = 64
HIDDEN = 32
# After the features' rows come a second row for each fact about the table, which skips the
# species layer; the dense layer; and a row of its biases followed by the output weights.
DENSE = FEATURE_ROWS + TABLE_ROWS
OUTPUT = DENSE + HIDDEN
WEIGHT_ROWS = OUTPUT + 1

# These are the rows of the activations, which a forward pass fills and training reads.
CONTEXT = 0
POOLED = 1
DENSE_OUT = 2
ACTIVATION_ROWS = 3


def weights_file(seats: int) -> str:
    return "cubirds-duel.npy" if seats == 2 else "cubirds-crowd.npy"


@cache
def load_weights(seats: int) -> Matrix:
    with (files("data") / "weights" / weights_file(seats)).open("rb") as file:
        stored = np.load(file)
    weights = aligned_zeros(WEIGHT_ROWS)
    weights[:] = stored
    return weights


def aligned_zeros(rows: int) -> Matrix:
    """Return a matrix whose rows start on cache lines, so that no vector load straddles two."""
    spare = np.zeros(rows * WIDTH + 16, np.float32)
    start = -spare.ctypes.data % 64 // 4
    return spare[start : start + rows * WIDTH].reshape(rows, WIDTH)


@compiled
def _sum_table_rows(weights: Matrix, features: Features, offset: int, out: Matrix) -> None:
    # The rows are named before the loop, here and in `forward`, so that the loop is vectorised.
    at, rows = GROUP * KINDS, weights[offset:]
    a, b, c, d = features[at], features[at + 1], features[at + 2], features[at + 3]
    e, f, g, h = features[at + 4], features[at + 5], features[at + 6], features[at + 7]
    for unit in range(weights.shape[1]):
        total = rows[a, unit] + rows[b, unit] + rows[c, unit] + rows[d, unit]
        out[unit] = total + rows[e, unit] + rows[f, unit] + rows[g, unit] + rows[h, unit]


@compiled
def forward(weights: Matrix, features: Features, activations: Matrix) -> float:
    """Return the log-odds that the actor wins."""
    zero = np.float32(0)
    # The compiler vectorises a loop of unknown width, but only unrolls one of constant width.
    width = weights.shape[1]
    _sum_table_rows(weights, features, 0, activations[CONTEXT])
    _sum_table_rows(weights, features, TABLE_ROWS, activations[POOLED])
    for species in range(KINDS):
        at = GROUP * species
        a, b, c, d = features[at], features[at + 1], features[at + 2], features[at + 3]
        e, f, g, h = features[at + 4], features[at + 5], features[at + 6], features[at + 7]
        for unit in range(width):
            total = activations[CONTEXT, unit]
            total += weights[a, unit] + weights[b, unit] + weights[c, unit] + weights[d, unit]
            total += weights[e, unit] + weights[f, unit] + weights[g, unit] + weights[h, unit]
            activations[POOLED, unit] += max(total, zero)
    log_odds = zero
    for neuron in range(HIDDEN):
        total = weights[OUTPUT, neuron]
        for unit in range(width):
            total += weights[DENSE + neuron, unit] * activations[POOLED, unit]
        activations[DENSE_OUT, neuron] = max(total, zero)
        log_odds += max(total, zero) * weights[OUTPUT, HIDDEN + neuron]
    return float(log_odds)
