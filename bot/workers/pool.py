"""Worker processes behind a bounded queue, for work that would hold up the event loop."""

import asyncio
from collections.abc import Callable
from typing import TypeVar, cast

from bot import metrics
from bot.errors import RefusalError
from bot.workers.processes import Processes, Threads
from bot.workers.worker import Prepare, nothing_to_prepare
from games.words import tr

T = TypeVar("T")


class BusyError(RefusalError):
    def __str__(self) -> str:
        return tr("I couldn't work that out just now. Try again in a minute.")


class Pool:
    """The workers start when woken, or at the first job. With a size of 0, jobs run in threads.

    `timeout` limits the seconds that a job runs in a worker. Queueing and start-up do not count.
    """

    def __init__(
        self,
        name: str,
        size: int,
        *,
        queue: int,
        timeout: float | None,
        niceness: int,
        prepare: Prepare = nothing_to_prepare,
        idle: float | None = None,
    ) -> None:
        self._size, self._queue, self._timeout = size, queue, timeout
        self.workers = (
            Processes(name, prepare, size, niceness, idle) if size else Threads(name, prepare)
        )
        self._jobs = 0
        self.low_priority_jobs = 0
        self._low_priority_turn = asyncio.Lock()
        self._job_ended = asyncio.Event()
        metrics.WORKER_JOBS.labels(name).set_function(lambda: self._jobs + self.low_priority_jobs)

    @property
    def waiting(self) -> int:
        """The number of jobs that a new job would wait for, not counting low-priority ones."""
        return self._jobs // max(1, self._size)

    async def ready(self) -> None:
        """Wake the workers and wait for them. Raise BusyError if they cannot be started."""
        if not await self.workers.ready():
            raise BusyError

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
            await self.ready()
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
        await self.ready()
        result, failure = await self.workers.run(job, self._timeout)
        if failure:
            self.workers.report(failure)
            raise BusyError
        return cast(T, result)

    async def close(self) -> None:
        await self.workers.close()
