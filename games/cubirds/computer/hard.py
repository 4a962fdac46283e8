"""The strongest CuBirds player: the network shortlists moves, and playouts choose among them."""

import math
import random
import time
from collections.abc import Sequence
from itertools import groupby
from typing import cast

import numpy as np

from games.chance import Luck
from games.cubirds.computer import playout, search
from games.cubirds.computer.guessing import guessed_state
from games.cubirds.computer.memory import Memory, recall
from games.cubirds.computer.network import load_weights
from games.cubirds.computer.playout import FIELDS, Table
from games.cubirds.computer.policy import NO_FLOCK, WON, new_evaluator
from games.cubirds.computer.search import Chances, Integers, Knowledge
from games.cubirds.events import Event, NewRound, Turn
from games.cubirds.game import RULES
from games.cubirds.moves import DRAW, FLOCKS, LAYS, NO_DRAW
from games.cubirds.species import tally
from games.cubirds.state import Row, State
from games.cubirds.view import View
from games.match import Match

TURNS = 10_000  # One decision at full effort plays out this many turns.
OWN_TURNS = 2  # A playout stops after this many more of the searcher's turns, and asks the network.
SHORTLIST = 32
SHORTLIST_MARGIN = 1.5  # A move this far behind the network's favourite, in log-odds, is not tried.
# Each move gets this many guesses a round. At low effort, the shortlist shrinks to allow it.
FEWEST_GUESSES = 12
PRIOR_PLAYOUTS = 20  # The network's own estimate of a move counts as this many playouts.
ERRORS_TO_DROP = 3.0  # A move is dropped when it is this many standard errors behind the leader.
# A search stops after this much CPU time, which only a very slow machine needs.
BACKSTOP_SECONDS = 2.0
CHART_TURNS = 40_000  # A review's chart plays out this many turns for the whole game.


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


def choose(view: View, events: Sequence[Event], seed: int, effort: float) -> str:
    searcher = _Search(view, events, seed)
    # Successive halving: every round costs the same, and the worse half drops out.
    playouts_a_round = searcher.playouts(effort) / math.log2(SHORTLIST)
    length = max(2, min(SHORTLIST, int(playouts_a_round / FEWEST_GUESSES)))
    moves, priors = searcher.shortlist(length)
    chances = np.empty((0, len(moves)))
    deadline = math.inf
    while len(moves) > 1:
        guesses = max(2, round(playouts_a_round / len(moves)))
        chances = np.vstack([chances, searcher.play(moves, guesses)])
        # The clock starts after the first round, which may have had to compile.
        deadline = min(deadline, time.thread_time() + BACKSTOP_SECONDS)
        kept = _survivors(chances, priors)[: 1 if time.thread_time() > deadline else None]
        moves, priors, chances = [moves[at] for at in kept], priors[kept], chances[:, kept]
    return moves[0]


def first_opinion(view: View, events: Sequence[Event]) -> dict[str, float]:
    """Return the network's log-odds of winning after each move."""
    moves, odds = _Search(view, events, 0).log_odds()
    return dict(zip(moves, odds.tolist(), strict=True))


def rest_of_turn(
    view: View, events: Sequence[Event], move: str, seed: int, effort: float
) -> tuple[str, ...]:
    """The plan stops at a draw, since what follows depends on the cards drawn."""
    rng, turns, plan = random.Random(seed), view.turns, list[str]()
    state = guessed_state(view, events, rng)
    while move != DRAW:
        state, _ = RULES.apply(state, move, Luck(rng))
        if state.turns != turns:
            break
        move = choose(RULES.view(state, view.seat), events, seed, effort)
        plan.append(move)
    return tuple(plan)


def compare(
    view: View, events: Sequence[Event], move: str, other: str, seed: int, effort: float
) -> tuple[float, float]:
    searcher = _Search(view, events, seed)
    chances = searcher.play([move, other], max(2, round(searcher.playouts(effort) / 2)))
    gains = chances[:, 0] - chances[:, 1]
    return float(gains.mean()), float(gains.std(ddof=1)) / math.sqrt(len(gains))


def chances(turns: Sequence[Match], seed: int, effort: float) -> list[tuple[float, ...]]:
    seats = turns[0].players
    evaluator, memory = new_evaluator(load_weights(seats)), Memory(seats)
    rng = np.random.default_rng(abs(seed))
    turns_a_sample = len(turns) * seats * (seats + 1) / 2
    samples = max(1, min(200, round(effort * CHART_TURNS / turns_a_sample)))
    room = np.zeros(FIELDS, np.int64)
    chart, watched = [], 0
    for match in turns:
        memory.watch(cast(Event, event) for event in match.events[watched:] if event.seen_by(None))
        watched = len(match.events)
        table, luck = true_table(cast(State, match.state), memory), _luck(rng, samples)
        estimates = [search.win_chance(evaluator, table, seat, luck, room) for seat in range(seats)]
        chart.append(tuple((each + 1e-9) / (sum(estimates) + seats * 1e-9) for each in estimates))
    return chart


def _survivors(chances: Chances, priors: Chances) -> list[int]:
    """Return the better half of the moves, best first, without any that are clearly behind."""
    estimates = (chances.sum(axis=0) + PRIOR_PLAYOUTS * priors) / (len(chances) + PRIOR_PLAYOUTS)
    ranked = np.argsort(-estimates, kind="stable")
    errors = (chances[:, ranked[:1]] - chances).std(axis=0, ddof=1) / math.sqrt(len(chances))
    in_doubt = estimates.max() - estimates <= ERRORS_TO_DROP * errors
    return [int(move) for move in ranked[: (len(ranked) + 1) // 2] if in_doubt[move]]


def _distinct_moves(view: View) -> list[str]:
    """Return the legal moves, with only one of the lays that meet the same cards in one order."""
    if view.phase != "lay":
        return list(view.legal)
    moves: dict[tuple[int, Row], str] = {}
    for move in view.legal:
        bird, row, side = LAYS[move]
        moves.setdefault((bird, view.rows[row][:: 1 if side == "left" else -1]), move)
    return list(moves.values())


def _luck(rng: np.random.Generator, rows: int) -> Integers:
    return rng.integers(2**62, size=(rows, 8))


def _encode(moves: Sequence[str]) -> Integers:
    return np.array([_code(move) for move in moves], np.int64)


def _code(move: str) -> tuple[int, int, int, int]:
    if lay := LAYS.get(move):
        return search.LAY, lay.bird, lay.row, lay.side == "left"
    if move in (DRAW, NO_DRAW):
        return search.DRAW if move == DRAW else search.NO_DRAW, 0, 0, 0
    return search.FLOCK, FLOCKS.get(move, NO_FLOCK), 0, 0


def knowledge_of(view: View, events: Sequence[Event]) -> Knowledge:
    showed_no_flock: dict[int, bool] = {}
    for event in reversed(events):
        if isinstance(event, NewRound) or len(showed_no_flock) == len(view.hand_sizes):
            break
        if isinstance(event, Turn):
            showed_no_flock.setdefault(event.seat, event.flock is None and event.seat != view.seat)
    return Knowledge(
        known_table(view, recall(view, events)),
        np.array(view.hand_sizes, np.int64),
        view.draw_size,
        sum(passed << seat for seat, passed in showed_no_flock.items()),
    )


class _Search:
    """A search holds what the player knows at one decision, and tries moves on it."""

    def __init__(self, view: View, events: Sequence[Event], seed: int) -> None:
        seats = len(view.hand_sizes)
        self._view = view
        self._knowledge = knowledge_of(view, events)
        self._judge = new_evaluator(load_weights(seats))
        self._rng = np.random.default_rng(abs(seed))
        self._tables = np.zeros((2, FIELDS), np.int64)

    def playouts(self, effort: float) -> float:
        return effort * TURNS / (OWN_TURNS * len(self._view.hand_sizes))

    def log_odds(self) -> tuple[list[str], Chances]:
        moves = _distinct_moves(self._view)
        odds = np.zeros(len(moves))
        search.evaluate_moves(self._judge, self._knowledge, _encode(moves), self._tables[0], odds)
        return moves, odds

    def shortlist(self, length: int) -> tuple[list[str], Chances]:
        """Return the moves worth playing out, best first, and the network's chance for each."""
        moves, odds = self.log_odds()
        ranked = np.argsort(-odds, kind="stable")[: 1 if odds.max() == WON else length]
        ranked = ranked[odds[ranked] >= odds.max() - SHORTLIST_MARGIN]
        return [moves[at] for at in ranked], 1 / (1 + np.exp(-odds[ranked]))

    def play(self, moves: Sequence[str], guesses: int) -> Chances:
        """The chance of winning after each move, in each of some new guesses at the cards."""
        luck, chances = _luck(self._rng, guesses), np.empty((guesses, len(moves)))
        search.try_moves(
            self._judge, self._knowledge, _encode(moves), OWN_TURNS, luck, self._tables, chances
        )
        return chances
