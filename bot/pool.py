"""Worker processes behind a bounded queue, for work that would hold up the event loop.

The loop itself feeds their pipes. ProcessPoolExecutor's two helper threads take turns with it for
the interpreter, which at three pictures a turn cost a tenth of the bot's capacity.
"""

import asyncio
import logging
import pickle
import sys
from collections import deque
from collections.abc import Callable
from typing import Any, TypeVar, cast

from bot import metrics
from bot.errors import RefusalError
from bot.worker import LENGTH

log = logging.getLogger(__name__)
T = TypeVar("T")


class BusyError(RefusalError):
    def __init__(self) -> None:
        super().__init__("I couldn't work that out just now. Try again in a minute.")


class _Worker(asyncio.SubprocessProtocol):
    """One process, which answers its jobs in order."""

    transport: asyncio.SubprocessTransport

    def __init__(self) -> None:
        self.owed: deque[asyncio.Future[bytes | None]] = deque()
        self.ended = asyncio.Event()
        self._received = bytearray()

    def ask(self, job: bytes) -> "asyncio.Future[bytes | None]":
        cast(asyncio.WriteTransport, self.transport.get_pipe_transport(0)).write(job)
        self.owed.append(asyncio.get_running_loop().create_future())
        return self.owed[-1]

    def pipe_data_received(self, fd: int, data: bytes) -> None:
        self._received += data
        while len(self._received) >= LENGTH.size:
            end = LENGTH.size + LENGTH.unpack_from(self._received)[0]
            if len(self._received) < end:
                return
            self._answer(bytes(self._received[LENGTH.size : end]))
            del self._received[:end]

    def connection_lost(self, exc: Exception | None) -> None:
        self.transport.close()
        self.ended.set()
        while self.owed:
            self._answer(None)

    def _answer(self, outcome: bytes | None) -> None:
        waiter = self.owed.popleft()
        if not waiter.done():
            waiter.set_result(outcome)


class Pool:
    """With a size of 0, threads stand in for processes."""

    def __init__(self, name: str, size: int, *, queue: int, patience: float, niceness: int) -> None:
        self._name, self._size, self._queue = name, size, queue
        self._patience, self._niceness = patience, niceness
        self._workers: list[_Worker] = []
        self._hiring = asyncio.Lock()
        self._jobs = 0
        self._closed = False
        metrics.WORKER_JOBS.labels(name).set_function(lambda: self._jobs)

    @property
    def waiting(self) -> int:
        """How many jobs a new one would wait for."""
        return self._jobs // max(1, self._size)

    async def run(self, job: Callable[[], T]) -> T:
        """BusyError if the queue is full, the job failed, or its worker died or hung."""
        if self.waiting >= self._queue or self._closed:
            raise BusyError
        self._jobs += 1
        try:
            result, failure = await (self._in_worker(job) if self._size else _in_thread(job))
        finally:
            self._jobs -= 1
        if failure:
            if not self._closed:
                log.warning("a %s worker %s", self._name, failure)
            raise BusyError
        return cast(T, result)

    async def _in_worker(self, job: Callable[[], T]) -> tuple[Any, str | None]:
        try:
            worker = await self._least_busy()
        except OSError as error:
            return None, f"could not be started: {error.strerror}"
        # Closing kills a worker that has hung, which answers all of its jobs.
        hung = asyncio.get_running_loop().call_later(self._patience, worker.transport.close)
        try:
            outcome = await worker.ask(pickle.dumps(job))
        finally:
            hung.cancel()
        if outcome is None:
            return None, "died or hung, and will be replaced"
        result, error_kind = pickle.loads(outcome)
        return result, error_kind and f"failed with {error_kind}"

    async def _least_busy(self) -> _Worker:
        async with self._hiring:
            self._workers = [worker for worker in self._workers if not worker.ended.is_set()]
            if len(self._workers) < self._size and all(worker.owed for worker in self._workers):
                command = (sys.executable, "-P", "-m", "bot.worker", str(self._niceness))
                loop = asyncio.get_running_loop()
                transport, worker = await loop.subprocess_exec(_Worker, *command, stderr=None)
                worker.transport = transport
                self._workers.append(worker)
            return min(self._workers, key=lambda worker: len(worker.owed))

    async def close(self) -> None:
        self._closed = True
        async with self._hiring:
            for worker in self._workers:
                worker.transport.close()
                await worker.ended.wait()


async def _in_thread(job: Callable[[], T]) -> tuple[Any, str | None]:
    try:
        return await asyncio.to_thread(job), None
    except Exception as error:
        return None, f"failed with {type(error).__name__}"
