"""Teach the hard CuBirds player's network by self-play, with TD(lambda).

It only ever plays itself: the sparring player has no part in training. docs/computers.md
gives the commands that made the weights in data/weights.
"""

import time
from enum import StrEnum
from pathlib import Path
from typing import Annotated, NamedTuple, TypeAlias

import numpy as np
import typer
from numpy.typing import NDArray

from games.cubirds.computer import network, playout, policy
from games.cubirds.computer.features import FEATURES, GROUP, TABLE_ROWS, Features, describe
from games.cubirds.computer.network import DENSE, HIDDEN, OUTPUT, WEIGHT_ROWS, Matrix
from games.cubirds.computer.packed import KINDS, birds, present, without
from games.cubirds.computer.playout import ACTOR, SEATS, WINNERS, Table
from games.cubirds.computer.policy import Evaluator
from games.jit import compiled

Integers: TypeAlias = NDArray[np.int64]

WEIGHTS = Path(__file__).parents[1] / "data" / "weights"
LAMBDA = 0.6
# Each step fades a result toward par, so that a player who is ahead gets on with winning.
DISCOUNT = 0.999
EXPLORE_ONE_IN = 40
POSITIONS_A_ROUND = 60_000
LONGEST_GAME = 3 * playout.LAST_TURN  # in positions
BATCH = 512


class Network(StrEnum):
    DUEL = "duel"
    CROWD = "crowd"


class Lessons(NamedTuple):
    """Positions that the players chose, and what each turned out to be worth."""

    features: Features
    targets: NDArray[np.float32]
    seats: Integers
    explored: NDArray[np.bool_]


@compiled
def set_up(table: Table, seats: int) -> None:
    for field in range(playout.LUCK):
        table[field] = 0
    table[SEATS] = seats
    table[playout.PILE] = playout.DECK
    for row in range(4):
        for _ in range(3):
            repeats = present(table[playout.ROW + row])
            species = playout.pick(table, without(table[playout.PILE], repeats))
            table[playout.PILE] -= birds(species, 1)
            table[playout.ROW + row] += birds(species, 1)
            table[playout.ORDER + row] = (table[playout.ORDER + row] << 4) | (species + 1)
    for seat in range(seats):
        playout.draw(table, seat, playout.HAND_SIZE)
        table[playout.COLLECTION + seat] = birds(playout.top_card(table), 1)


@compiled
def note(evaluator: Evaluator, table: Table, drawing: bool, lessons: Lessons, at: int) -> int:
    """Keep a position with the network's present opinion of it; return the next free place."""
    if table[WINNERS]:
        return at
    describe(table, drawing, lessons.features[at])
    odds = network.forward(evaluator.weights, lessons.features[at], evaluator.activations)
    lessons.targets[at] = policy.chance(odds)
    lessons.seats[at] = table[ACTOR]
    lessons.explored[at] = False
    return at + 1


@compiled
def play_turn(evaluator: Evaluator, table: Table, lessons: Lessons, at: int) -> int:
    """Play as `policy.play_turn` does, with a few random lays, noting each position judged."""
    first = at
    exploring = playout.roll(table, EXPLORE_ONE_IN) == 0
    if exploring:
        species = playout.pick(table, present(table[playout.HAND + table[ACTOR]]))
        row, left = playout.roll(table, 4), playout.roll(table, 2) == 0
    else:
        species, row, left = policy.best_lay(evaluator, table)
    if playout.lay(table, species, row, left):
        if table[playout.ORDER + row] < 16:
            # A lay is chosen before its refill is seen, so such positions are judged too.
            playout.copy(table, evaluator.after_lay)
            flocked = policy.best_flock(evaluator, table)[0]
            if flocked != policy.NO_FLOCK:
                playout.flock(evaluator.after_lay, flocked)
            at = note(evaluator, evaluator.after_lay, False, lessons, at)
        playout.refill(table, row)
    elif policy.best_draw(evaluator, table)[0]:
        at = note(evaluator, table, True, lessons, at)
        playout.draw(table, table[ACTOR], 2)
    flocked = policy.best_flock(evaluator, table)[0]
    if flocked != policy.NO_FLOCK:
        playout.flock(table, flocked)
    at = note(evaluator, table, False, lessons, at)
    if at > first:
        lessons.explored[first] = exploring
    playout.end_turn(table)
    return at


@compiled
def look_back(table: Table, lessons: Lessons, first: int, end: int) -> None:
    """Turn one game's opinions into targets, from its result backwards."""
    par = 1 / table[SEATS]
    for seat in range(table[SEATS]):
        target = playout.share_of_win(table, seat)
        later_opinion, later_explored = target, False
        for at in range(end - 1, first - 1, -1):
            if lessons.seats[at] != seat:
                continue
            opinion = lessons.targets[at]
            # What follows a random lay says nothing of the position before it.
            if later_explored:
                target = opinion
            else:
                target = LAMBDA * target + (1 - LAMBDA) * later_opinion
                target = par + DISCOUNT * (target - par)
            lessons.targets[at] = target
            later_opinion, later_explored = opinion, lessons.explored[at]


@compiled
def self_play(
    evaluator: Evaluator, table: Table, lessons: Lessons, crowd: bool
) -> tuple[int, int, int]:
    """Fill `lessons`; return the numbers of positions, games and turns."""
    at = games = turns = 0
    while at < POSITIONS_A_ROUND:
        set_up(table, 3 + playout.roll(table, 3) if crowd else 2)
        first = at
        while not table[WINNERS]:
            at = play_turn(evaluator, table, lessons, at)
        look_back(table, lessons, first, at)
        games += 1
        turns += table[playout.TURNS]
    return at, games, turns


@compiled
def add_gradient(
    evaluator: Evaluator, features: Features, target: float, gradient: Matrix, work: Matrix
) -> None:
    """Back-propagate one position's cross-entropy through `network.forward`."""
    weights, activations = evaluator.weights, evaluator.activations
    width = weights.shape[1]
    error = np.float32(policy.chance(network.forward(weights, features, activations)) - target)
    pooled, context, one_species = work[0], work[1], work[2]
    for unit in range(width):
        pooled[unit] = context[unit] = 0
    for neuron in range(HIDDEN):
        output = activations[network.DENSE_OUT, neuron]
        if output > 0:
            back = error * weights[OUTPUT, HIDDEN + neuron]
            gradient[OUTPUT, HIDDEN + neuron] += error * output
            gradient[OUTPUT, neuron] += back
            for unit in range(width):
                gradient[DENSE + neuron, unit] += back * activations[network.POOLED, unit]
                pooled[unit] += back * weights[DENSE + neuron, unit]
    for species in range(KINDS):
        for unit in range(width):
            one_species[unit] = activations[network.CONTEXT, unit]
        for fact in range(GROUP):
            row = features[GROUP * species + fact]
            for unit in range(width):
                one_species[unit] += weights[row, unit]
        for unit in range(width):
            one_species[unit] = pooled[unit] * np.float32(one_species[unit] > 0)
            context[unit] += one_species[unit]
        for fact in range(GROUP):
            row = features[GROUP * species + fact]
            for unit in range(width):
                gradient[row, unit] += one_species[unit]
    for fact in range(GROUP):
        row = features[GROUP * KINDS + fact]
        for unit in range(width):
            gradient[row, unit] += context[unit]
            gradient[row + TABLE_ROWS, unit] += pooled[unit]


@compiled
def adam_step(weights: Matrix, gradient: Matrix, mean: Matrix, square: Matrix, rate: float) -> None:
    # The tiny terms keep unused rows' averages from decaying into slow subnormal numbers.
    tiny, step = np.float32(1e-12), np.float32(rate)
    for row in range(WEIGHT_ROWS):
        for unit in range(weights.shape[1]):
            slope = gradient[row, unit]
            gradient[row, unit] = 0
            average = mean[row, unit] + np.float32(0.1) * (slope - mean[row, unit] + tiny)
            spread = square[row, unit]
            spread += np.float32(0.002) * (slope * slope - spread + tiny)
            mean[row, unit], square[row, unit] = average, spread
            weights[row, unit] -= step * average / (np.sqrt(spread) + np.float32(0.002))


@compiled
def add_batch(
    evaluator: Evaluator, lessons: Lessons, batch: Integers, gradient: Matrix, work: Matrix
) -> None:
    for index in range(len(batch)):
        at = batch[index]
        add_gradient(evaluator, lessons.features[at], lessons.targets[at], gradient, work)


def first_weights(rng: np.random.Generator, start: Path | None) -> Matrix:
    weights = network.aligned_zeros(WEIGHT_ROWS)
    if start:
        weights[:] = np.load(start)
    else:
        weights[:] = rng.normal(0, 0.02, weights.shape)
        weights[DENSE:] = rng.normal(0, 0.1, weights[DENSE:].shape)
    return weights


def train(
    which: Network,
    games: Annotated[int, typer.Option(min=1)] = 1_000_000,
    start: Annotated[Path | None, typer.Option(help="Weights to continue from.")] = None,
    rate: Annotated[float, typer.Option(help="The first learning rate; it falls.")] = 0.001,
    seed: int = 0,
    folder: Path = WEIGHTS,
) -> None:
    """Train the network for two players (duel) or for three to five (crowd)."""
    rng = np.random.default_rng(seed)
    crowd = which is Network.CROWD
    evaluator = policy.new_evaluator(first_weights(rng, start))
    gradient, mean, square = (network.aligned_zeros(WEIGHT_ROWS) for _ in range(3))
    square += 1  # starts the steps small, in place of Adam's bias correction
    work = network.aligned_zeros(3)
    room = POSITIONS_A_ROUND + LONGEST_GAME
    lessons = Lessons(
        np.zeros((room, FEATURES), np.uint16),
        np.zeros(room, np.float32),
        np.zeros(room, np.int64),
        np.zeros(room, np.bool_),
    )
    table = np.zeros(playout.FIELDS, np.int64)
    table[playout.LUCK] = rng.integers(2**63)
    played = rounds = 0
    while played < games:
        positions, new_games, turns = self_play(evaluator, table, lessons, crowd)
        step = rate * max(0.02, 1 - played / games)
        for batch in np.array_split(rng.permutation(positions), positions // BATCH):
            add_batch(evaluator, lessons, batch, gradient, work)
            adam_step(evaluator.weights, gradient, mean, square, step)
        played += new_games
        rounds += 1
        if rounds % 20 == 0 or played >= games:
            np.save(
                folder / network.weights_file(3 if crowd else 2), evaluator.weights.astype("<f2")
            )
            print(
                f"{played} games, {turns / new_games:.0f} turns each, {time.process_time():.0f} s"
            )


if __name__ == "__main__":
    typer.run(train)
