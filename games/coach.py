"""Hints and reviews, both from the hard player's search. Every figure is an estimate."""

import random
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any, NamedTuple, Protocol, cast

from games.base import AnyGame, Event, View
from games.computers import Player, check_effort, computer_module
from games.match import Match

MOST_MISTAKES = 3
SMALLEST_MISTAKE = 0.02  # in chance of winning
STANDARD_ERRORS = 3  # by which a loss must exceed nothing
# A review's work is fixed, however long the game: this many full searches, shared among all
# the seat's decisions, and then a closer look at a few suspects.
SCREENING_SEARCHES = 10
SUSPECTS = 6


class Mistake(NamedTuple):
    turn: int  # from 1, so `chances[turn]` is the position after it
    played: str
    better: str
    loss: float  # in chance of winning


class Review(NamedTuple):
    chances: tuple[tuple[float, ...], ...]  # at the start and after each whole turn, by seat
    mistakes: tuple[Mistake, ...]  # costliest first


class Analyst(Player, Protocol):
    """What a game's `hard` module offers beside its move."""

    def compare(
        self, view: Any, events: Sequence[Any], move: str, other: str, seed: int, effort: float
    ) -> tuple[float, float]:
        """The chance of winning that `move` gains over `other`, and its standard error."""

    def chances(self, turns: Sequence[Match], seed: int, effort: float) -> list[tuple[float, ...]]:
        """Every seat's chance at each of a game's successive unfinished positions."""


class Explainer(Protocol):
    """A game's `reasons` module."""

    def explain(self, view: Any, events: Sequence[Any], move: str) -> str: ...


class _Decision(NamedTuple):
    before: Match
    played: str


def explain(
    game: AnyGame, view: View, events: Sequence[Event], move: str, instead_of: str | None = None
) -> str:
    """Why a legal move is good, in the reader's language. Cheap, and loads no NumPy or Numba."""
    explainer = cast(Explainer, computer_module(game, "reasons"))
    return f"That {explainer.explain(view, events, move)}."


def review(match: Match, seat: int, seed: int, effort: float = 1.0) -> Review:
    """Review a match, which may stop short of the game's end."""
    check_effort(effort)
    if seat not in range(match.players):
        raise ValueError(f"the seat must be from 0 to {match.players - 1}")
    analyst = cast(Analyst, computer_module(match.game, "hard"))
    rng = random.Random(seed)
    unfinished = [turn for turn in match.turn_ends() if not turn.state.winners]
    chances = analyst.chances(unfinished, rng.getrandbits(62), effort)
    if winners := match.state.winners:
        chances.append(tuple((each in winners) / len(winners) for each in range(match.players)))
    worst_of_turn: dict[int, Mistake] = {}
    for mistake in sorted(_mistakes(analyst, match, seat, rng, effort), key=lambda m: -m.loss):
        worst_of_turn.setdefault(mistake.turn, mistake)
    return Review(tuple(chances), tuple(worst_of_turn.values())[:MOST_MISTAKES])


def _mistakes(
    analyst: Analyst, match: Match, seat: int, rng: random.Random, effort: float
) -> Iterator[Mistake]:
    def judge(decision: _Decision, share: float) -> tuple[Mistake, float]:
        before, played = decision
        view, events = before.view(seat), before.events_for(seat)
        better = analyst.choose(view, events, rng.getrandbits(62), effort * share)
        loss = error = 0.0
        if better != played:
            # On fresh samples, since the best of many noisy estimates flatters itself.
            seed = rng.getrandbits(62)
            loss, error = analyst.compare(view, events, better, played, seed, effort * share)
        return Mistake(before.state.turns + 1, played, better, loss), error

    decisions = [
        _Decision(before, after.moves[-1])
        for before, after in pairwise(match.positions())
        if before.state.to_act == seat and len(before.legal) > 1
    ]
    if len(decisions) > SUSPECTS:
        share = min(1, SCREENING_SEARCHES / len(decisions))
        decisions.sort(key=lambda decision: -judge(decision, share)[0].loss)
    for decision in decisions[:SUSPECTS]:
        mistake, error = judge(decision, 1)
        if mistake.loss >= max(SMALLEST_MISTAKE, STANDARD_ERRORS * error):
            yield mistake
