"""Thinking, kept off the event loop."""

import asyncio
import logging
import multiprocessing
import os
import secrets
import signal
import sys
import threading
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from functools import partial
from typing import TypeVar

from bot import metrics
from bot.errors import RefusalError
from games import coach, computers
from games.match import Match

log = logging.getLogger(__name__)
T = TypeVar("T")

_QUEUE_A_WORKER = 8
_LONGEST_JOB = 120.0  # allows for compiling the search on the first run after an install


class BusyError(RefusalError):
    def __init__(self) -> None:
        super().__init__("I have too much to think about just now. Try again in a minute.")


def _become_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform != "win32":
        os.nice(10)  # taps come before thinking
    threading.Thread(target=_die_with_parent, daemon=True).start()


def _die_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)


class _Pool:
    """Worker processes behind a bounded queue. With a size of 0, threads stand in."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._executor: ProcessPoolExecutor | None = None
        self._jobs = 0

    @property
    def effort(self) -> float:
        """The longer the queue, the less each job thinks."""
        return 1 / (1 + self._jobs // max(1, self._size))

    async def run(self, job: Callable[[], T]) -> T:
        if self._jobs >= _QUEUE_A_WORKER * max(1, self._size):
            raise BusyError
        if self._size and self._executor is None:
            spawn = multiprocessing.get_context("spawn")
            self._executor = ProcessPoolExecutor(self._size, spawn, _become_worker)
        executor = self._executor
        self._jobs += 1
        try:
            with metrics.THINKING.track_inprogress():
                async with asyncio.timeout(_LONGEST_JOB):
                    return await asyncio.get_running_loop().run_in_executor(executor, job)
        except (BrokenExecutor, TimeoutError):
            if executor is self._executor:
                log.warning("a thinking worker died or hung, and will be replaced")
                self.close()
            raise BusyError from None
        finally:
            self._jobs -= 1

    def close(self) -> None:
        executor, self._executor = self._executor, None
        if executor:
            # Before Python 3.14 there is no public way to stop a worker in mid-job.
            for process in list((executor._processes or {}).values()):
                process.kill()
            executor.shutdown(wait=False)


class Workers:
    def __init__(self, size: int) -> None:
        self._moves = _Pool(size)
        self._reviews = _Pool(min(size, 1))  # apart, so that a review holds up no game

    async def warm_up(self) -> None:
        try:
            await self._moves.run(computers.warm_up)
        except BusyError:
            log.warning("the search will be prepared at its first use instead")

    async def choose(self, match: Match, seat: int, level: computers.Level) -> str:
        """A move, come what may: without a worker, hard plays this one as medium."""
        think = partial(computers.choose, match.game.id, match.view(seat), match.events_for(seat))
        if level == "hard":
            for _ in range(2):
                try:
                    return await self._moves.run(partial(think, level, _seed(), self._moves.effort))
                except BusyError:
                    continue
            level = "medium"
        # These take a millisecond or so, and must not queue behind searches.
        return await asyncio.to_thread(think, level, _seed())

    async def advise(self, match: Match, seat: int) -> coach.Advice:
        knowledge = (match.game.id, match.view(seat), match.events_for(seat))
        return await self._moves.run(partial(coach.advise, *knowledge, _seed(), self._moves.effort))

    async def review(self, record: str, seat: int) -> coach.Review:
        # A fixed seed, so that asking twice gives the same review.
        return await self._reviews.run(partial(coach.review, record, seat, 0, self._reviews.effort))

    def close(self) -> None:
        self._moves.close()
        self._reviews.close()


def _seed() -> int:
    return secrets.randbits(31)
