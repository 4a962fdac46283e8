"""Starting, preparing and ending a pool's workers.

Pebble starts the processes, carries jobs to them, and kills a worker whose job runs too long.
"""

import asyncio
import logging
import os
import time
from collections.abc import Callable
from concurrent.futures.process import BrokenProcessPool
from multiprocessing.context import SpawnContext
from multiprocessing.synchronize import RLock

from pebble import CONSTS, ProcessExpired, ProcessPool

from bot.events import Event
from bot.tasks import Tasks
from bot.workers import worker
from bot.workers.worker import Outcome, Prepare

log = logging.getLogger(__name__)

_SECRET_VARIABLES = {"DISCORD_TOKEN", "BIRDTABLE_DATABASE", "DATABASE_URL"}
_CHECK_SECONDS = 0.5
_LONGEST_STEP = 1800.0  # A step of compiling takes about a minute with a tenth of a core.
_MOST_STEPS = 30
_AFTER_A_FAILED_START = 20.0  # Otherwise every job would start another process in vain.
_LARGE_BYTES = "1000000"  # The pictures of a turn are smaller, so their memory is reused.

CONSTS.term_timeout = 0  # Workers ignore SIGTERM, so Pebble need not wait for it to end them.


class Threads:
    """These stand in for processes. They are always there, and are prepared only on request."""

    def __init__(self, name: str, prepare: Prepare) -> None:
        self._name, self._prepare = name, prepare
        self.progressed: Event[float] = Event()  # This share of a long preparation is done.
        self._tasks = Tasks()
        self._starting: asyncio.Task[None] | None = None
        self._closed = False
        self._retry_at = 0.0

    @property
    def is_starting(self) -> bool:
        return self._starting is not None and not self._starting.done()

    def wake(self) -> None:
        """Start the workers if they are not running, and keep them from ending for a while."""

    def prepare(self) -> None:
        self._starting = self._tasks.spawn(self._start())

    async def ready(self) -> bool:
        """Wake the workers and wait for them. Return whether they can take a job."""
        self.wake()
        if self._starting and self.is_starting:
            await asyncio.wait([self._starting])
        return not self._closed

    async def run(self, job: Callable[[], object], seconds: float | None) -> Outcome:
        return await asyncio.to_thread(worker.attempt, job)

    def report(self, failure: str) -> None:
        if not self._closed:
            log.error("a %s worker %s", self._name, failure)

    async def _start(self) -> None:
        for _ in range(_MOST_STEPS):
            share, failure = await self._take_step()
            if share == 1:
                return
            if failure:
                break
            self.progressed.emit(share)
        self.report(failure or "never finished preparing")
        self._retry_at = time.monotonic() + _AFTER_A_FAILED_START
        self._end()

    def _end(self) -> None:
        """A thread ends by itself."""

    async def _take_step(self) -> Outcome:
        return await self.run(self._prepare, None)

    async def close(self) -> None:
        self._closed = True
        await self._tasks.cancel()


class Processes(Threads):
    """Each step of preparing has new processes. After `idle` seconds with no job, they end."""

    def __init__(
        self, name: str, prepare: Prepare, size: int, niceness: int, idle: float | None
    ) -> None:
        super().__init__(name, prepare)
        self._size, self._niceness, self._idle = size, niceness, idle
        self._pool: ProcessPool | None = None
        self._running = 0
        self._idle_end: asyncio.TimerHandle | None = None
        self._ending = Tasks()

    def wake(self) -> None:
        # Pebble gives up on a pool if an idle worker dies.
        is_up = self.is_starting or (self._pool and self._pool.active)
        if not (is_up or self._closed or time.monotonic() < self._retry_at):
            super().prepare()
        self._put_off_idle_end()

    def prepare(self) -> None:
        self.wake()

    async def ready(self) -> bool:
        return await super().ready() and self._pool is not None

    async def run(self, job: Callable[[], object], seconds: float | None) -> Outcome:
        pool = self._pool
        assert pool
        self._running += 1
        try:
            return await _outcome(pool, job, seconds)
        except TimeoutError:
            failure = "hung, and will be replaced"
        except (ProcessExpired, BrokenProcessPool):
            failure = "died, and will be replaced"
        except Exception as error:
            return None, f"could not be sent its job ({type(error).__name__})"
        finally:
            self._running -= 1
            self._put_off_idle_end()
        # A lost worker may have held the lock on the pipe that all the workers share.
        if pool is self._pool:
            self._end()
        return None, failure

    async def _take_step(self) -> Outcome:
        self._end()
        await self._ending.wait()  # A small machine has no room for both old and new workers.
        try:
            self._pool = _spawn(self._size, self._niceness, self._prepare)
            async with asyncio.timeout(_LONGEST_STEP):
                prepared, failure = await self.run(worker.preparation, None)
        except TimeoutError:
            prepared, failure = None, "hung as it started"
        except (OSError, BrokenProcessPool) as error:
            prepared, failure = None, f"could not be started: {error.__cause__ or error}"
        return prepared or (None, failure)

    def _put_off_idle_end(self) -> None:
        if self._idle_end:
            self._idle_end.cancel()
        if self._idle is not None and self._pool and not self._running:
            self._idle_end = asyncio.get_running_loop().call_later(self._idle, self._end_if_idle)

    def _end_if_idle(self) -> None:
        if not self._running:  # Otherwise the job's end sets the time again.
            self._end()

    def _end(self) -> None:
        pool, self._pool = self._pool, None
        self._put_off_idle_end()
        if pool:
            pool.stop()  # type: ignore[no-untyped-call]
            self._ending.spawn(asyncio.to_thread(pool.join))

    async def close(self) -> None:
        await super().close()
        self._end()
        await self._ending.wait()


class _Context(SpawnContext):
    """Workers are spawned, since a fork would hold a copy of the bot's memory and connections."""

    def __init__(self) -> None:
        self.locks: list[RLock] = []

    def RLock(self) -> RLock:
        self.locks.append(super().RLock())
        return self.locks[-1]


class _Pool(ProcessPool):
    """Pebble drops its locks before it ends the workers, and one still starting would crash."""

    def __init__(self, size: int, niceness: int, prepare: Prepare) -> None:
        context = _Context()
        self._kept_locks = context.locks
        super().__init__(
            size, initializer=worker.start, initargs=[niceness, prepare], context=context
        )

    def join(self, timeout: float | None = None) -> None:
        super().join(timeout)
        self._kept_locks.clear()


def _spawn(size: int, niceness: int, prepare: Prepare) -> ProcessPool:
    # Workers inherit the environment, and the bot has read its settings from it by now.
    for name in [name for name in os.environ if name.upper() in _SECRET_VARIABLES]:
        del os.environ[name]
    # glibc would otherwise keep what a large picture or a compilation once needed.
    os.environ.setdefault("MALLOC_MMAP_THRESHOLD_", _LARGE_BYTES)
    os.environ.setdefault("MALLOC_TRIM_THRESHOLD_", _LARGE_BYTES)
    processes = _Pool(size, niceness, prepare)
    if not processes.active:  # Reading this property starts the workers.
        raise BrokenProcessPool("it stopped at once")
    return processes


async def _outcome(
    processes: ProcessPool, job: Callable[[], object], seconds: float | None
) -> Outcome:
    """A job runs on if its caller is cancelled, because cancelling it would kill its worker."""
    try:
        future = asyncio.wrap_future(processes.schedule(worker.attempt, [job], timeout=seconds))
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
