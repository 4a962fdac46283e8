"""Computers' moves, hints and reviews, kept off the event loop and shared out fairly."""

import asyncio
import logging
import secrets
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import TypeVar, cast

from cachetools import LRUCache

from bot import metrics
from bot.errors import RefusalError
from bot.tasks import Warn, warn_if_slow
from bot.workers.pool import BusyError, Pool
from games import coach, computers
from games.match import Match
from games.registry import GAMES
from games.warming import warm_up_a_step
from games.words import tr

log = logging.getLogger(__name__)
T = TypeVar("T")

REVIEWS_KEPT = 200  # Each takes about 10 kB.

_REVIEWS_QUEUED = 8
_IDLE_SECONDS = 180.0  # A worker holds half of the bot's memory, and starts in a second or two.


class AlreadyAskedError(RefusalError):
    def __str__(self) -> str:
        return tr("I'm still working out what you last asked for. It will be with you in a moment.")


class Workers:
    def __init__(self, size: int) -> None:
        # Searches run at a lower priority than the bot.
        self._pool = Pool(
            "thinking",
            size,
            queue=8,
            timeout=120.0,
            niceness=10,
            prepare=partial(warm_up_a_step, tuple(GAMES.values())),
            idle=_IDLE_SECONDS,
        )
        self.compiled = self._pool.workers.progressed
        self._askers: set[int] = set()
        self._reviews = LRUCache[tuple[int, int], asyncio.Task[coach.Review]](REVIEWS_KEPT)
        self._reviews_under_way, self._reviewing = 0, asyncio.Lock()
        metrics.WORKER_JOBS.labels("reviewing").set_function(lambda: self._reviews_under_way)

    async def prepare(self) -> None:
        """Compile the searches, unless they are cached. Raise BusyError if that fails."""
        self._pool.workers.prepare()
        await self._pool.ready()

    def wake(self) -> None:
        """Call this when a search will soon be needed."""
        self._pool.workers.wake()

    async def _ready(self, warn: Warn | None) -> None:
        self.wake()
        if self._pool.workers.is_starting:
            await warn_if_slow(self._pool.ready(), warn)

    async def choose(
        self,
        match: Match,
        seat: int,
        level: computers.Level,
        seed: int | None = None,
        warn: Warn | None = None,
    ) -> str:
        """Always return a move. If no worker can search, this one is made as medium would."""
        if level in computers.COMPILED:
            for _ in range(2):  # A worker that died is replaced for the second try.
                with suppress(BusyError):
                    await self._ready(warn)
                    job = _job(computers.choose, match, seat, self._pool.waiting, seed, level)
                    return await self._pool.run(job)
            log.warning(
                "a %s computer plays a move as medium: the workers are busy or failing", level
            )
            metrics.HARD_FALLBACKS.inc()
            level = "medium"
        # The other levels take about a millisecond, and must not queue behind searches.
        return await asyncio.to_thread(_job(computers.choose, match, seat, 0, seed, level))

    async def advise(
        self, user_id: int, match: Match, seat: int, warn: Warn | None = None
    ) -> coach.Plan:
        """Plan the turn for a hint. The search waits until no computer has a move to find."""
        with self._one_job(user_id):
            await self._ready(warn)
            job = _job(coach.advise, match, seat, self._pool.low_priority_jobs)
            return await self._pool.run_at_low_priority(job)

    async def in_spare_time(self, job: Callable[[], T]) -> T:
        """Run a short background search when a worker for computers' moves is free."""
        return await self._pool.run_at_low_priority(job)

    async def study(self, user_id: int, job: Callable[[], T], warn: Warn | None = None) -> T:
        """Run a search that a person asked for. It must pickle, to reach the worker."""
        with self._one_job(user_id):
            await self._ready(warn)
            return await self.in_spare_time(job)

    async def review(
        self, user_id: int, table_id: int, match: Match, seat: int, warn: Warn | None = None
    ) -> coach.Review:
        """Review a finished game. The seed and effort are fixed, so the result never varies."""
        key = table_id, seat
        if key in self._reviews:
            return await asyncio.shield(self._reviews[key])
        with self._one_job(user_id):
            await self._ready(warn)
            if self._reviews_under_way >= _REVIEWS_QUEUED:
                raise BusyError
            self._reviews_under_way += 1
            task = self._reviews[key] = asyncio.create_task(self._review(match, seat))
            task.add_done_callback(partial(self._review_ended, key))
            return await asyncio.shield(task)

    async def _review(self, match: Match, seat: int) -> coach.Review:
        """Reviews go one by one, a search at a time, so that no move or hint waits long."""
        steps, result = coach.review_steps(match, seat, seed=0, effort=1.0), None
        async with self._reviewing:
            try:
                while True:
                    result = await self.in_spare_time(steps.send(result))
            except StopIteration as finished:
                return cast(coach.Review, finished.value)

    def _review_ended(self, key: tuple[int, int], task: "asyncio.Task[coach.Review]") -> None:
        self._reviews_under_way -= 1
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
        await self._pool.close()


def compiling_text(share: float) -> str:
    return f"compiling the computer players, once for this version: {share:.0%} done"


def _job(
    think: Callable[..., T],
    match: Match,
    seat: int,
    jobs_ahead: int,
    seed: int | None = None,
    *asked: object,
) -> Callable[[], T]:
    """The job holds only what the seat knows. The longer the queue, the less it thinks."""
    knowledge = (match.game, match.view(seat), match.events_for(seat))
    effort = 1 / (1 + jobs_ahead)
    seed = secrets.randbits(31) if seed is None else seed
    return partial(think, *knowledge, *asked, seed, effort)
