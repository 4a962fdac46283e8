"""Holding a bot and its workers to a share of one core, as a small host does."""

import asyncio
import threading
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress

import psutil

_PERIOD = 0.1  # This is the period of Linux's own CPU quotas.


def _hold(pid: int, share: float, released: threading.Event) -> None:
    def to_each(act: Callable[[psutil.Process], object]) -> None:
        for process in family:
            with suppress(psutil.NoSuchProcess):
                act(process)

    bot = psutil.Process(pid)
    family = [bot]
    bot.cpu_affinity(bot.cpu_affinity()[-1:])  # Its threads and workers inherit this.
    while not released.is_set() and bot.is_running():
        to_each(psutil.Process.suspend)
        with suppress(psutil.NoSuchProcess):
            family = [bot, *bot.children(recursive=True)]
        to_each(psutil.Process.suspend)
        time.sleep(_PERIOD * (1 - share))
        to_each(psutil.Process.resume)
        time.sleep(_PERIOD * share)


@asynccontextmanager
async def throttled(pid: int, share: float) -> AsyncIterator[None]:
    """Stop and continue the processes many times a second. It needs Linux, and no privilege."""
    released = threading.Event()
    holding = asyncio.create_task(asyncio.to_thread(_hold, pid, share, released))
    try:
        yield
    finally:
        released.set()
        await holding
