"""Computers' moves, hints and reviews, kept off the event loop and shared out fairly."""

import asyncio
import logging
import secrets
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import TypeVar

from cachetools import LRUCache

from bot import metrics
from bot.errors import RefusalError
from bot.workers.pool import BusyError, Pool
from games import coach, computers
from games.base import AnyGame
from games.match import Match
from games.words import tr

log = logging.getLogger(__name__)
T = TypeVar("T")

REVIEWS_KEPT = 200  # Each takes about 10 kB.

# Searches run at a lower priority than the bot. The timeout allows for compiling after an install.
_ThinkingPool = partial(Pool, queue=8, timeout=120.0, niceness=10)


class AlreadyAskedError(RefusalError):
    def __str__(self) -> str:
        return tr("I'm still working out what you last asked for. It will be with you in a moment.")


class Workers:
    def __init__(self, size: int) -> None:
        self._moves = _ThinkingPool("thinking", size)
        # Reviews have their own worker, so that they hold up no game.
        self._studies = _ThinkingPool("reviewing", min(size, 1))
        self._askers: set[int] = set()
        self._reviews = LRUCache[tuple[int, int], asyncio.Task[coach.Review]](REVIEWS_KEPT)

    async def warm_up(self, games: Iterable[AnyGame]) -> None:
        try:
            await self._moves.run(partial(computers.warm_up, tuple(games)))
        except BusyError:
            log.warning("the search will be prepared at its first use instead")

    async def choose(
        self, match: Match, seat: int, level: computers.Level, seed: int | None = None
    ) -> str:
        """Always return a move. If no worker can search, hard plays this move as medium."""
        if level == "hard":
            for _ in range(2):  # A worker that died is replaced for the second try.
                with suppress(BusyError):
                    job = _choice(match, seat, level, self._moves.waiting, seed)
                    return await self._moves.run(job)
            log.warning("a hard computer plays a move as medium: the workers are busy or failing")
            metrics.HARD_FALLBACKS.inc()
            level = "medium"
        # Easy and medium take about a millisecond, and must not queue behind searches.
        return await asyncio.to_thread(_choice(match, seat, level, 0, seed))

    async def best_move(self, user_id: int, match: Match, seat: int) -> str:
        """Find the move for a hint. The search waits until no computer has a move to find."""
        with self._one_job(user_id):
            job = _choice(match, seat, "hard", self._moves.low_priority_jobs)
            return await self._moves.run_at_low_priority(job)

    async def in_spare_time(self, job: Callable[[], T]) -> T:
        """Run a short background search when a worker for computers' moves is free."""
        return await self._moves.run_at_low_priority(job)

    async def study(self, user_id: int, job: Callable[[], T]) -> T:
        """Run a long job that a person asked for. It must pickle, to reach the worker."""
        with self._one_job(user_id):
            return await self._studies.run(job)

    async def review(self, user_id: int, table_id: int, match: Match, seat: int) -> coach.Review:
        """Review a finished game. The seed and effort are fixed, so the result never varies."""
        key = table_id, seat
        if key in self._reviews:
            return await asyncio.shield(self._reviews[key])
        with self._one_job(user_id):
            job = partial(coach.review, match, seat, seed=0, effort=1.0)
            task = self._reviews[key] = asyncio.create_task(self._studies.run(job))
            task.add_done_callback(partial(self._review_ended, key))
            return await asyncio.shield(task)

    def _review_ended(self, key: tuple[int, int], task: "asyncio.Task[coach.Review]") -> None:
        if task.cancelled() or task.exception():
            self._reviews.pop(key, None)

    @contextmanager
    def _one_job(self, user_id: int) -> Iterator[None]:
        if user_id in self._askers:
            raise AlreadyAskedError
        self._askers.add(user_id)
        try:
            yield
        finally:
            self._askers.remove(user_id)

    async def close(self) -> None:
        await self._moves.close()
        await self._studies.close()


def _choice(
    match: Match, seat: int, level: computers.Level, jobs_ahead: int, seed: int | None = None
) -> Callable[[], str]:
    """The job holds only what the seat knows. The longer the queue, the less it thinks."""
    knowledge = (match.game, match.view(seat), match.events_for(seat))
    effort = 1 / (1 + jobs_ahead)
    seed = secrets.randbits(31) if seed is None else seed
    return partial(computers.choose, *knowledge, level, seed, effort)
