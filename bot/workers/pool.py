"""Worker processes behind a bounded queue, for work that would hold up the event loop.

Pebble starts the processes, carries jobs to them, and kills a worker whose job runs too long.
"""

import asyncio
import faulthandler
import logging
import multiprocessing
import os
import signal
import sys
import threading
import traceback
from collections.abc import Callable
from concurrent.futures.process import BrokenProcessPool
from typing import Any, TypeVar, cast

from pebble import ProcessExpired, ProcessPool

from bot import metrics
from bot.errors import RefusalError
from games.words import tr

log = logging.getLogger(__name__)
T = TypeVar("T")

Outcome = tuple[Any, str | None]  # The job's result, and a description of its failure if it failed.

_SECRET_VARIABLES = {"DISCORD_TOKEN", "BIRDTABLE_DATABASE"}
_CHECK_SECONDS = 0.5


class BusyError(RefusalError):
    def __str__(self) -> str:
        return tr("I couldn't work that out just now. Try again in a minute.")


class Pool:
    """The workers start at the first job. With a size of 0, jobs run in threads instead.

    `timeout` limits the seconds that a job runs in a worker. Queueing and start-up do not count.
    """

    def __init__(self, name: str, size: int, *, queue: int, timeout: float, niceness: int) -> None:
        self._name, self._size, self._queue = name, size, queue
        self._timeout, self._niceness = timeout, niceness
        self._processes: ProcessPool | None = None
        self._jobs = 0
        self.low_priority_jobs = 0
        self._low_priority_turn = asyncio.Lock()
        self._job_ended = asyncio.Event()
        self._closed = False
        metrics.WORKER_JOBS.labels(name).set_function(lambda: self._jobs + self.low_priority_jobs)

    @property
    def waiting(self) -> int:
        """The number of jobs that a new job would wait for, not counting low-priority ones."""
        return self._jobs // max(1, self._size)

    async def run(self, job: Callable[[], T]) -> T:
        """Raise BusyError if the queue is full, the job fails, or its worker dies or hangs."""
        if self.waiting >= self._queue:
            raise BusyError
        self._jobs += 1
        try:
            return await self._result_of(job)
        finally:
            self._jobs -= 1
            self._job_ended.set()

    async def run_at_low_priority(self, job: Callable[[], T]) -> T:
        """Low-priority jobs have their own queue, and begin one by one when a worker is free."""
        if self.low_priority_jobs >= self._queue:
            raise BusyError
        self.low_priority_jobs += 1
        try:
            async with asyncio.timeout(self._timeout) as giving_up, self._low_priority_turn:
                while self.waiting:
                    self._job_ended.clear()
                    await self._job_ended.wait()
                giving_up.reschedule(None)
                return await self._result_of(job)
        except TimeoutError:
            raise BusyError from None
        finally:
            self.low_priority_jobs -= 1

    async def _result_of(self, job: Callable[[], T]) -> T:
        if self._closed:
            raise BusyError
        running = self._in_process(job) if self._size else asyncio.to_thread(_attempt, job)
        result, failure = await running
        if failure:
            if not self._closed:
                log.error("a %s worker %s", self._name, failure)
            raise BusyError
        return cast(T, result)

    async def _in_process(self, job: Callable[[], T]) -> Outcome:
        if self._processes and not self._processes.active:
            await self._stop_processes()  # Pebble gives up on a pool if an idle worker dies.
        if self._closed:
            raise BusyError
        try:
            processes = self._processes = self._processes or _start(self._size, self._niceness)
        except (OSError, BrokenProcessPool) as error:
            return None, f"could not be started: {error.__cause__ or error}"
        try:
            return await _outcome(processes, job, self._timeout)
        except TimeoutError:
            return None, "hung, and will be replaced"
        except (ProcessExpired, BrokenProcessPool):
            # The dead worker may have held the lock on the pipe that all the workers share.
            if processes is self._processes:
                await self._stop_processes()
            return None, "died, and will be replaced"
        except Exception as error:
            return None, f"could not be sent its job ({type(error).__name__})"

    async def _stop_processes(self) -> None:
        processes, self._processes = self._processes, None
        if processes:
            processes.stop()  # type: ignore[no-untyped-call]
            await asyncio.to_thread(processes.join)

    async def close(self) -> None:
        self._closed = True
        await self._stop_processes()


def _start(size: int, niceness: int) -> ProcessPool:
    # Workers inherit the environment, and the bot has read its settings from it by now.
    for name in [name for name in os.environ if name.upper() in _SECRET_VARIABLES]:
        del os.environ[name]
    # A forked worker would hold a copy of the bot's memory and its connections.
    spawn = multiprocessing.get_context("spawn")
    processes = ProcessPool(size, initializer=_prepare_worker, initargs=[niceness], context=spawn)
    if not processes.active:  # Reading this property starts the workers.
        raise BrokenProcessPool("it stopped at once")
    return processes


async def _outcome(processes: ProcessPool, job: Callable[[], object], seconds: float) -> Outcome:
    """A job runs on if its caller is cancelled, because cancelling it would kill its worker."""
    try:
        future = asyncio.wrap_future(processes.schedule(_attempt, [job], timeout=seconds))
    except RuntimeError as error:
        raise BrokenProcessPool from error
    # Without this, asyncio would log the exception of a job that nobody is waiting for.
    future.add_done_callback(asyncio.Future.exception)
    while processes.active and not future.done():
        await asyncio.wait([future], timeout=_CHECK_SECONDS)
    # A pool that has stopped leaves its jobs unanswered, or fails them with arbitrary errors.
    if not processes.active and (not future.done() or future.exception()):
        raise BrokenProcessPool
    return future.result()


def _attempt(job: Callable[[], object]) -> Outcome:
    try:
        return job(), None
    except Exception as error:
        # The error's message is left out, because it could name a card in someone's hand.
        frames = "".join(traceback.format_tb(error.__traceback__))
        return None, f"failed\nTraceback (most recent call last):\n{frames}{type(error).__name__}"


def _prepare_worker(niceness: int) -> None:
    faulthandler.enable()  # A crash in compiled code then prints a traceback too.
    # A service manager signals every process at once, but the bot needs its workers until it stops.
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    if sys.platform != "win32":
        os.nice(niceness)
    threading.Thread(target=_exit_with_the_bot, daemon=True).start()


def _exit_with_the_bot() -> None:
    """If the bot is killed, a worker ends at once, even in the middle of a job."""
    bot = multiprocessing.parent_process()
    assert bot
    bot.join()
    os._exit(1)
