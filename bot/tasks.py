"""Background tasks with an owner, so that none is lost and all can be stopped."""

import asyncio
import logging
import threading
import time
from collections.abc import Awaitable, Callable, Coroutine
from contextvars import ContextVar
from typing import Any, TypeVar

from bot.errors import StorageError

log = logging.getLogger(__name__)
T = TypeVar("T")

Warn = Callable[[], Awaitable[object]]  # This tells whoever is waiting that it will be a while.
PATIENCE = 4.0

_unwanted = ContextVar[threading.Event | None]("unwanted", default=None)


class Tasks:
    def __init__(self) -> None:
        self._running: set[asyncio.Task[None]] = set()

    def spawn(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        task = asyncio.create_task(work)
        self._running.add(task)
        task.add_done_callback(self._finished)
        return task

    def _finished(self, task: asyncio.Task[None]) -> None:
        self._running.discard(task)
        error = None if task.cancelled() else task.exception()
        if error and not isinstance(error, StorageError):  # The database has logged its own.
            log.error("a background task failed", exc_info=error)

    async def wait(self) -> None:
        if self._running:
            await asyncio.wait(self._running)

    async def cancel(self, after: float = 0.0) -> None:
        if after and self._running:
            await asyncio.wait(self._running, timeout=after)
        while running := [task for task in self._running if not task.done()]:
            for task in running:
                task.cancel()
            await asyncio.wait(running)


async def warn_if_slow(work: Awaitable[T], warn: Warn | None) -> T:
    task = asyncio.ensure_future(work)
    try:
        done, _ = await asyncio.wait([task], timeout=PATIENCE)
        if warn and not done:
            await warn()
        return await task
    finally:
        task.cancel()


async def search_in_thread(search: Callable[[], T]) -> T:
    """Run a long search that calls `give_way` often. It ends if its caller is cancelled."""
    token = _unwanted.set(unwanted := threading.Event())
    try:
        return await asyncio.to_thread(search)
    finally:
        unwanted.set()
        _unwanted.reset(token)


def give_way() -> None:
    """Let the event loop run. It would otherwise wait 5 ms for this thread at each system call."""
    if unwanted := _unwanted.get():
        time.sleep(0)
        if unwanted.is_set():
            raise asyncio.CancelledError


def run_to_end(work: Coroutine[Any, Any, T]) -> T:
    """As `asyncio.run`, whose event loop on Windows would not suit PostgreSQL's driver."""
    with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
        return runner.run(work)
