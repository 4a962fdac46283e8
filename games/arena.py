"""Matches between computer players, ours or anyone's, with each deal played from every seat."""

import json
import math
import multiprocessing
import pkgutil
import random
import sys
import time
import traceback
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import redirect_stdout
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

from games.base import AnyGame
from games.chance import Luck
from games.computers import COMPILED, Level, choose
from games.errors import GameError
from games.match import Match
from games.records import write_record
from games.warming import warm_up

# A contestant chooses a move from a game, a view, its events and a seed. It must pickle, because it
# is sent to other processes.
Contestant = Callable[[AnyGame, Any, Sequence[Any], int], str]


@dataclass(frozen=True)
class Computer:
    level: Level
    effort: float = 1.0

    def __call__(self, game: AnyGame, view: Any, events: Sequence[Any], seed: int) -> str:
        return choose(game, view, events, self.level, seed, self.effort)


@dataclass(frozen=True)
class Imported:
    """A player that someone else wrote. Its name has the form `module:function`.

    What it prints goes to standard error, since standard output may have to carry a record.
    """

    name: str

    def load(self) -> Callable[[Any, Sequence[Any], int], str]:
        with redirect_stdout(sys.stderr):
            function: Callable[[Any, Sequence[Any], int], str] = pkgutil.resolve_name(self.name)
        return function

    def __call__(self, game: AnyGame, view: Any, events: Sequence[Any], seed: int) -> str:
        with redirect_stdout(sys.stderr):
            return self.load()(view, events, seed)


class PlayerError(Exception):
    """A contestant failed. Its `record` holds the game up to that move, as one line of JSON."""

    def __init__(self, is_challenger: bool, fault: str, record: str) -> None:
        super().__init__(is_challenger, fault, record)  # These let it cross between processes.
        self.is_challenger, self.fault, self.record = is_challenger, fault, record


def random_player(game: AnyGame, view: Any, events: Sequence[Any], seed: int) -> str:
    legal: Sequence[str] = view.legal
    return random.Random(seed).choice(legal)


class Contest(NamedTuple):
    """In a contest, one challenger plays against the opponent, who takes every other seat."""

    game: AnyGame
    challenger: Contestant
    opponent: Contestant
    games: int
    players: int = 2
    seed: int = 0


class Result(NamedTuple):
    share: float  # This is the challenger's share of one point, which the winners split.
    # These are the challenger's CPU seconds for each move that offered a choice.
    thinking: tuple[float, ...]


class Summary(NamedTuple):
    games: int
    score: float
    low: float  # `low` and `high` bound the score's 95% Wilson interval.
    high: float
    mean_thinking: float
    p99_thinking: float


def play_game(contest: Contest, number: int) -> Result:
    deal, challenger_seat = divmod(number, contest.players)
    # The cards and the players have separate generators, so a player's seed reveals no card.
    cards = random.Random(f"cards {contest.seed} {deal}")
    seeds = random.Random(f"players {contest.seed} {number}")
    match = Match.deal(contest.game, [0] * contest.players, rng=cards)
    thinking = []

    def fault(what: str) -> PlayerError:
        where = f"in seat {seat} of game {number + 1}, at move {len(match.moves) + 1},"
        return PlayerError(
            seat == challenger_seat, f"{where} {what}", json.dumps(write_record(match))
        )

    while (seat := match.state.to_act) is not None:
        player = contest.challenger if seat == challenger_seat else contest.opponent
        view, events = match.view(seat), match.events_for(seat)
        began = time.thread_time()
        try:
            move = player(contest.game, view, events, seeds.getrandbits(62))
        except (Exception, SystemExit) as error:
            raise fault(f"raised an error:\n{traceback_of(error)}") from None
        if seat == challenger_seat and len(view.legal) > 1:
            thinking.append(time.thread_time() - began)
        try:
            match = match.play(match.parse(str(move)), Luck(cards))
        except GameError as error:
            raise fault(f"chose {move!r:.80}, which is not a legal move. {error}") from None
    winners = match.state.winners
    return Result((challenger_seat in winners) / len(winners), tuple(thinking))


def traceback_of(error: BaseException) -> str:
    """The arena's own frames are left out, as they are no help to a player's author."""
    told = traceback.TracebackException.from_exception(error)
    told.stack[:] = (frame for frame in told.stack if frame.filename != __file__)
    return "".join(told.format()).rstrip()


def play_games(contest: Contest, jobs: int) -> Iterator[Result]:
    """Yield every game's result in order, playing them in `jobs` processes."""
    contestants = (contest.challenger, contest.opponent)
    searches = any(isinstance(each, Computer) and each.level in COMPILED for each in contestants)
    prepare = partial(warm_up, [contest.game] if searches else [])
    prepare()  # This fills the cache for the workers, and keeps compiling out of the moves' times.
    play, numbers = partial(play_game, contest), range(contest.games)
    if jobs == 1:
        yield from map(play, numbers)
        return
    context = multiprocessing.get_context("spawn")
    pool = ProcessPoolExecutor(min(jobs, contest.games), context, prepare)
    try:
        yield from pool.map(play, numbers, chunksize=1 if searches else 8)
    finally:
        pool.shutdown(cancel_futures=True)


def summarise(results: Sequence[Result]) -> Summary:
    games, z = len(results), 1.96
    score = sum(result.share for result in results) / games
    centre = (score + z * z / (2 * games)) / (1 + z * z / games)
    reach = z * math.sqrt(score * (1 - score) / games + (z / (2 * games)) ** 2)
    reach /= 1 + z * z / games
    times = sorted(seconds for result in results for seconds in result.thinking) or [0.0]
    p99 = times[math.ceil(0.99 * len(times)) - 1]
    low, high = max(0.0, centre - reach), min(1.0, centre + reach)
    return Summary(games, score, low, high, sum(times) / len(times), p99)
