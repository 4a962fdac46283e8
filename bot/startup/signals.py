"""Stopping cleanly on SIGTERM or Ctrl+C."""

import asyncio
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def until_stopped() -> Iterator[None]:
    """The first signal cancels the block, which then ends quietly. Later ones let it finish."""
    task, stopped = asyncio.current_task(), False
    assert task

    def stop() -> None:
        nonlocal stopped
        if not stopped:
            stopped = task.cancel()

    if sys.platform != "win32":  # On Windows, asyncio itself cancels the task on Ctrl+C.
        for signum in (signal.SIGTERM, signal.SIGINT):
            asyncio.get_running_loop().add_signal_handler(signum, stop)
    try:
        yield
    except asyncio.CancelledError:
        if not stopped:
            raise
        task.uncancel()
    finally:
        stopped = True


@contextmanager
def sigterm_interrupts() -> Iterator[None]:
    """Make SIGTERM unwind blocking work as Ctrl+C does, instead of killing the process."""
    interrupt = signal.signal(signal.SIGINT, signal.default_int_handler)
    # SIGTERM is passed on as SIGINT, which `asyncio.run` turns into a cancellation.
    terminate = signal.signal(signal.SIGTERM, lambda *_: signal.raise_signal(signal.SIGINT))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, interrupt)
        signal.signal(signal.SIGTERM, terminate)
