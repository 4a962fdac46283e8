"""Worker processes behind a bounded queue, for work that would hold up the event loop.

The loop itself feeds their pipes, which costs less CPU than ProcessPoolExecutor does.
"""

import asyncio
import logging
import pickle
import sys
from collections import deque
from collections.abc import Callable
from typing import TypeVar, cast

from bot import metrics
from bot.errors import RefusalError
from bot.workers.child import LENGTH, Outcome, attempt
from games.words import tr

log = logging.getLogger(__name__)
T = TypeVar("T")


class BusyError(RefusalError):
    def __str__(self) -> str:
        return tr("I couldn't work that out just now. Try again in a minute.")


class _Process(asyncio.SubprocessProtocol):
    """One worker, which answers its jobs in order, and is killed if one outlasts the timeout."""

    transport: asyncio.SubprocessTransport

    def __init__(self, timeout: float) -> None:
        self.unanswered: deque[asyncio.Future[bytes | None]] = deque()
        self.ended = asyncio.Event()
        self._timeout = timeout
        self._kill: asyncio.TimerHandle | None = None
        self._received = bytearray()

    def ask(self, job: bytes) -> "asyncio.Future[bytes | None]":
        cast(asyncio.WriteTransport, self.transport.get_pipe_transport(0)).write(job)
        self.unanswered.append(asyncio.get_running_loop().create_future())
        self._time_current_job()
        return self.unanswered[-1]

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.transport = cast(asyncio.SubprocessTransport, transport)

    def pipe_data_received(self, fd: int, data: bytes) -> None:
        self._received += data
        while len(self._received) >= LENGTH.size:
            end = LENGTH.size + LENGTH.unpack_from(self._received)[0]
            if len(self._received) < end:
                return
            self._answer(bytes(self._received[LENGTH.size : end]))
            del self._received[:end]
            self._time_current_job()

    def connection_lost(self, exc: Exception | None) -> None:
        self.transport.close()
        self.ended.set()
        while self.unanswered:
            self._answer(None)

    def _time_current_job(self) -> None:
        if self.unanswered and self._kill is None:
            self._kill = asyncio.get_running_loop().call_later(self._timeout, self.transport.close)

    def _answer(self, outcome: bytes | None) -> None:
        if self._kill:
            self._kill.cancel()
            self._kill = None
        waiter = self.unanswered.popleft()
        if not waiter.done():
            waiter.set_result(outcome)


class Pool:
    """With a size of 0, threads stand in for processes."""

    def __init__(self, name: str, size: int, *, queue: int, timeout: float, niceness: int) -> None:
        self._name, self._size, self._queue = name, size, queue
        self._timeout, self._niceness = timeout, niceness
        self._processes: list[_Process] = []
        self._starting = asyncio.Lock()
        self._jobs = 0
        self.low_priority_jobs = 0
        self._low_priority_turn = asyncio.Lock()
        self._job_ended = asyncio.Event()
        self._closed = False
        metrics.WORKER_JOBS.labels(name).set_function(lambda: self._jobs + self.low_priority_jobs)

    @property
    def waiting(self) -> int:
        """How many jobs a new one would wait for, leaving out any of low priority."""
        return self._jobs // max(1, self._size)

    async def run(self, job: Callable[[], T]) -> T:
        """BusyError if the queue is full, the job failed, or its worker died or hung."""
        if self.waiting >= self._queue:
            raise BusyError
        self._jobs += 1
        try:
            return await self._result_of(job)
        finally:
            self._jobs -= 1
            self._job_ended.set()

    async def run_at_low_priority(self, job: Callable[[], T]) -> T:
        """Such jobs queue apart, and begin one at a time, only when a worker is free."""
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
        running = self._in_process(job) if self._size else asyncio.to_thread(attempt, job)
        result, failure = await running
        if failure:
            if not self._closed:
                log.error("a %s worker %s", self._name, failure)
            raise BusyError
        return cast(T, result)

    async def _in_process(self, job: Callable[[], T]) -> Outcome:
        try:
            process = await self._least_busy()
        except OSError as error:
            return None, f"could not be started: {error.strerror}"
        outcome = await process.ask(pickle.dumps(job))
        if outcome is None:
            return None, "died or hung, and will be replaced"
        return cast(Outcome, pickle.loads(outcome))

    async def _least_busy(self) -> _Process:
        async with self._starting:
            self._processes = living = [p for p in self._processes if not p.ended.is_set()]
            if len(living) < self._size and all(process.unanswered for process in living):
                command = (sys.executable, "-P", "-m", "bot.workers.child", str(self._niceness))
                _, process = await asyncio.get_running_loop().subprocess_exec(
                    lambda: _Process(self._timeout), *command, stderr=None
                )
                living.append(process)
            return min(living, key=lambda process: len(process.unanswered))

    async def close(self) -> None:
        self._closed = True
        async with self._starting:
            for process in self._processes:
                process.transport.close()
                await process.ended.wait()
