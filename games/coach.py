"""Hints and reviews, both from the hard player's search. Every figure is an estimate."""

import random
from collections.abc import Callable, Generator, Sequence
from functools import partial
from itertools import pairwise
from typing import Any, NamedTuple, Protocol, TypeVar, cast

from games.base import AnyGame, Event, View
from games.computers import Player, check_effort, choose, computer_module
from games.errors import IllegalMoveError
from games.facts import Fact, Reasons, two_facts
from games.match import Match
from games.words import percent, tr

MOST_MISTAKES = 3
SMALLEST_MISTAKE = 0.02  # A smaller loss in the chance of winning is not a mistake.
STANDARD_ERRORS = 3  # A loss counts only if it is at least this many standard errors.
# A review's work is fixed, however long the game. It shares the effort of SCREENING_SEARCHES full
# searches among all the seat's decisions, and then searches the CANDIDATES worst in full.
SCREENING_SEARCHES = 10
CANDIDATES = 6

T = TypeVar("T")
# A plan is a move, and then those that the coach would end the turn with, as far as it can know.
Plan = tuple[str, ...]
Steps = Generator[
    Callable[[], Any], Any, T
]  # It yields searches to run, and is sent their results.


class Mistake(NamedTuple):
    turn: int  # Turns count from 1, so `chances[turn]` is the position after this one.
    played: str
    better: str
    loss: float  # The move lost this much of the chance of winning.
    move_index: int  # This is the index of `played` in `match.moves`.
    then: tuple[str, ...] = ()  # The coach would end the turn with these, after `better`.


class Review(NamedTuple):
    # Each seat has a chance at the start, and one after each whole turn.
    chances: tuple[tuple[float, ...], ...]
    mistakes: tuple[Mistake, ...]  # The costliest comes first.


class Judgement(NamedTuple):
    """This compares a move's chance of winning. A difference too small to trust is 0."""

    move: str
    played: str
    best: str
    over_played: float
    behind_best: float
    then: tuple[str, ...] = ()  # The coach would end the turn with these, after a new `move`.

    def words(self) -> str:
        """Call this outside the worker process, which does not know the reader's language."""
        values = {"gain": percent(abs(self.over_played)), "loss": percent(self.behind_best)}
        if self.move == self.played:
            return tr("That is the move that was played.")
        if self.move == self.best:
            return tr("That is the best move that I found.")
        if self.over_played < 0:
            return tr(
                "That is worse than the move played, by about {gain} in your chance.", **values
            )
        if not self.behind_best:
            return tr("That is about as good as the best move that I found.")
        if self.over_played > 0:
            return tr(
                "That is about {gain} better than the move played, and {loss} behind the best.",
                **values,
            )
        return tr("That is about as good as the move played, and {loss} behind the best.", **values)


class Swing(NamedTuple):
    turn: int  # Turns count from 1.
    sentence: str  # This tells the change, what happened, and its likeliest cause.
    move_index: int  # This is the index of the turn's last move.


class Analyst(Player, Protocol):
    """A game's `hard` module offers these functions as well as `choose`."""

    def rest_of_turn(
        self, view: Any, events: Sequence[Any], move: str, seed: int, effort: float
    ) -> tuple[str, ...]:
        """Return the moves that it would follow `move` with, as far as it can know them now."""

    def compare(
        self, view: Any, events: Sequence[Any], move: str, other: str, seed: int, effort: float
    ) -> tuple[float, float]:
        """Return the chance of winning that `move` gains over `other`, and its standard error."""

    def chances(self, turns: Sequence[Match], seed: int, effort: float) -> list[tuple[float, ...]]:
        """Return every seat's chance at each of a game's successive unfinished positions."""


class Explainer(Protocol):
    """A game's `reasons` module offers these functions."""

    def reasons(
        self,
        view: Any,
        events: Sequence[Any],
        move: str,
        then: Sequence[str] | None,
        instead_of: str | None,
    ) -> Reasons:
        """Return the facts for `move`, if `then` follows it. With None, anything may follow."""

    def dealt_cards(self, turn: Sequence[Any]) -> bool:
        """Return whether one turn's events brought anyone cards by chance."""


def advise(game: AnyGame, view: View, events: Sequence[Event], seed: int, effort: float) -> Plan:
    """Plan the turn for a hint, so that its reason can speak of what later hints will say."""
    move = choose(game, view, events, "hard", seed, effort)
    return move, *_rest_of_turn(game, view, events, move, seed, effort)


def facts(
    game: AnyGame, view: View, events: Sequence[Event], plan: Plan, instead_of: str | None = None
) -> list[Fact]:
    reasons = partial(cast(Explainer, computer_module(game, "reasons")).reasons, view, events)
    opposed = reasons(instead_of, None, plan[0]) if instead_of else None
    return two_facts(reasons(plan[0], plan[1:], instead_of), opposed)


def explain(game: AnyGame, view: View, events: Sequence[Event], plan: Plan) -> list[str]:
    """Say what a plan's first move gains, and what the obvious alternative would cost.

    The answer is one or two sentences in the reader's language. It is cheap, and loads neither
    NumPy nor Numba.
    """
    found = [fact.words() for fact in facts(game, view, events, plan)]
    return found or [tr("No one fact decides it, but my search prefers this move.")]


def contrast(
    game: AnyGame, view: View, events: Sequence[Event], plan: Plan, instead_of: str, gain: float
) -> str:
    """Say what tells a plan's first move from another. The search found it better by `gain`."""
    found = " ".join(fact.words() for fact in facts(game, view, events, plan, instead_of))
    if found or not gain:
        return found
    return tr(
        "No simple fact tells the two apart, but my search prefers it by about {gain}.",
        gain=percent(gain),
    )


def review(match: Match, seat: int, seed: int, effort: float = 1.0) -> Review:
    """Review a match, which may stop short of the game's end."""
    steps, result = review_steps(match, seat, seed, effort), None
    try:
        while True:
            result = steps.send(result)()
    except StopIteration as finished:
        return cast(Review, finished.value)


def review_steps(match: Match, seat: int, seed: int, effort: float) -> Steps[Review]:
    """Review one search at a time, so that games can use the same worker in between."""
    check_effort(effort)
    if seat not in range(match.players):
        raise ValueError(f"the seat must be from 0 to {match.players - 1}")
    rng = random.Random(seed)
    chances = yield partial(_chances, match, rng.getrandbits(62), effort)
    if winners := match.state.winners:
        chances.append(tuple((each in winners) / len(winners) for each in range(match.players)))
    worst_of_turn: dict[int, Mistake] = {}
    mistakes = yield from _mistakes(match, seat, rng, effort)
    for mistake in sorted(mistakes, key=lambda m: -m.loss):
        worst_of_turn.setdefault(mistake.turn, mistake)
    reported = []
    for mistake in list(worst_of_turn.values())[:MOST_MISTAKES]:
        before = match.before(mistake.move_index)
        known = (match.game, before.view(seat), before.events_for(seat))
        then = yield partial(_rest_of_turn, *known, mistake.better, seed, effort)
        reported.append(mistake._replace(then=then))
    return Review(tuple(chances), tuple(reported))


def judge(
    match: Match, seat: int, move_index: int, move: str, best: str, seed: int, effort: float = 1.0
) -> Judgement:
    """Search to compare another move with the one that `seat` played, on what it knew then.

    `best` is the `better` of the review's Mistake, so that both name the same move.
    """
    check_effort(effort)
    if move_index not in range(len(match.moves)):
        raise ValueError("the match has no such move")
    before, played = match.before(move_index), match.moves[move_index]
    view, events = before.view(seat), before.events_for(seat)
    if move not in view.legal or best not in view.legal:
        raise IllegalMoveError(tr("That move was not open to you then."))

    def gain(one: str, other: str) -> float:
        if one == other:
            return 0.0
        return _trusted(*_compare(match.game, view, events, one, other, seed + 1, effort))

    is_new = move not in (played, best)
    then = _rest_of_turn(match.game, view, events, move, seed, effort) if is_new else ()
    return Judgement(move, played, best, gain(move, played), max(0.0, gain(best, move)), then)


def largest_swing(match: Match, review: Review, seat: int, names: Sequence[str]) -> Swing | None:
    """Return the turn that changed the seat's chance most, if any did. This does not search."""
    own = [chances[seat] for chances in review.chances]
    turn = max(range(1, len(own)), key=lambda at: abs(own[at] - own[at - 1]), default=0)
    if not turn or abs(own[turn] - own[turn - 1]) < SMALLEST_MISTAKE:
        return None
    before, after = own[turn - 1 : turn + 1]
    began, ended = match.turn_ends()[turn - 1 : turn + 1]
    explainer = cast(Explainer, computer_module(match.game, "reasons"))
    if after < before and any(mistake.turn == turn for mistake in review.mistakes):
        cause = tr("There was a clearly better move.")
    elif not ended.state.winners and explainer.dealt_cards(ended.events[len(began.events) :]):
        cause = tr("Cards were dealt or drawn then, so luck played a part.")
    elif began.state.to_act == seat and after > before:
        cause = tr("It was a good move.")
    elif began.state.to_act == seat:
        cause = tr("I found no clear mistake there: the hidden cards lay badly.")
    elif after > before:
        cause = tr("A rival's move helped you, by a slip or for want of better.")
    else:
        cause = tr("That was a strong move by a rival.")
    change = tr(
        "The largest swing was on turn {turn}, when your chance went from {before} to {after}.",
        turn=turn,
        before=percent(before),
        after=percent(after),
    )
    return Swing(turn, f"{change} {ended.headline(names)} {cause}", len(ended.moves) - 1)


def _trusted(gain: float, error: float) -> float:
    return gain if abs(gain) >= max(SMALLEST_MISTAKE, STANDARD_ERRORS * error) else 0.0


def _chances(match: Match, seed: int, effort: float) -> list[tuple[float, ...]]:
    unfinished = [turn for turn in match.turn_ends() if not turn.state.winners]
    return cast(Analyst, computer_module(match.game, "hard")).chances(unfinished, seed, effort)


def _rest_of_turn(
    game: AnyGame, view: View, events: Sequence[Event], move: str, seed: int, effort: float
) -> tuple[str, ...]:
    analyst = cast(Analyst, computer_module(game, "hard"))
    return analyst.rest_of_turn(view, events, move, seed, effort)


def _compare(game: AnyGame, *comparison: Any) -> tuple[float, float]:
    return cast(Analyst, computer_module(game, "hard")).compare(*comparison)


def _mistakes(match: Match, seat: int, rng: random.Random, effort: float) -> Steps[list[Mistake]]:
    def measure(before: Match, played: str, share: float) -> Steps[tuple[Mistake, float]]:
        known = (match.game, before.view(seat), before.events_for(seat))
        better = yield partial(choose, *known, "hard", rng.getrandbits(62), effort * share)
        loss = error = 0.0
        if better != played:
            # The comparison uses fresh samples, since the best of many noisy estimates is too high.
            seed = rng.getrandbits(62)
            loss, error = yield partial(_compare, *known, better, played, seed, effort * share)
        return Mistake(before.state.turns + 1, played, better, loss, len(before.moves)), error

    decisions = [
        (before, after.moves[-1])
        for before, after in pairwise(match.positions())
        if before.state.to_act == seat and len(before.legal) > 1
    ]
    if len(decisions) > CANDIDATES:
        share, losses = min(1, SCREENING_SEARCHES / len(decisions)), {}
        for decision in decisions:
            screened, _ = yield from measure(*decision, share)
            losses[screened.move_index] = screened.loss
        decisions.sort(key=lambda decision: -losses[len(decision[0].moves)])
    mistakes = []
    for decision in decisions[:CANDIDATES]:
        mistake, error = yield from measure(*decision, 1)
        if _trusted(mistake.loss, error) > 0:
            mistakes.append(mistake)
    return mistakes
