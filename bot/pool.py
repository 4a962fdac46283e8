"""Worker processes behind a bounded queue, for work that would hold up the event loop."""

import asyncio
import logging
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from typing import TypeVar

from bot import metrics
from bot.errors import RefusalError

log = logging.getLogger(__name__)
T = TypeVar("T")


class BusyError(RefusalError):
    def __init__(self) -> None:
        super().__init__("I have too much to think about just now. Try again in a minute.")


def _become_worker(niceness: int) -> None:
    # The bot stops its workers itself, once it has finished with them.
    for signum in (signal.SIGINT, signal.SIGTERM):
        signal.signal(signum, signal.SIG_IGN)
    if sys.platform != "win32":
        os.nice(niceness)
    threading.Thread(target=_die_with_parent, daemon=True).start()


def _die_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)


class Pool:
    """With a size of 0, threads stand in for processes."""

    def __init__(self, name: str, size: int, *, queue: int, patience: float, niceness: int) -> None:
        self._name, self._size, self._queue = name, size, queue
        self._patience, self._niceness = patience, niceness
        self._executor: ProcessPoolExecutor | None = None
        self._jobs = 0
        metrics.WORKER_JOBS.labels(name).set_function(lambda: self._jobs)

    @property
    def waiting(self) -> int:
        """How many jobs a new one would wait for."""
        return self._jobs // max(1, self._size)

    async def run(self, job: Callable[[], T]) -> T:
        """BusyError if the queue is full, or the worker died or hung."""
        if self.waiting >= self._queue:
            raise BusyError
        if self._size and self._executor is None:
            spawn = multiprocessing.get_context("spawn")
            self._executor = ProcessPoolExecutor(
                self._size, spawn, _become_worker, (self._niceness,)
            )
        executor = self._executor
        self._jobs += 1
        try:
            async with asyncio.timeout(self._patience):
                return await asyncio.get_running_loop().run_in_executor(executor, job)
        except (BrokenExecutor, TimeoutError):
            if executor is self._executor:
                log.warning("a %s worker died or hung, and will be replaced", self._name)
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
