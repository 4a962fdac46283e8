"""What runs inside a worker process. It imports little, since every worker pays for that."""

import faulthandler
import multiprocessing
import os
import signal
import sys
import threading
import traceback
from collections.abc import Callable
from typing import Any

Outcome = tuple[Any, str | None]  # The job's result, and a description of its failure if it failed.
# Each worker calls this as it starts. It returns the share of the preparation that is done.
Prepare = Callable[[], float]

_prepared: list[Outcome] = []


def start(niceness: int, prepare: Prepare) -> None:
    faulthandler.enable()  # A crash in compiled code then prints a traceback too.
    # A service manager signals every process at once, but the bot needs its workers until it stops.
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    if sys.platform != "win32":
        os.nice(niceness)
    threading.Thread(target=_exit_with_the_bot, daemon=True).start()
    _prepared.append(attempt(prepare))


def nothing_to_prepare() -> float:
    return 1.0


def preparation() -> Outcome:
    """Return how this worker's preparation went."""
    return _prepared[0]


def attempt(job: Callable[[], object]) -> Outcome:
    try:
        return job(), None
    except Exception as error:
        # The error's message is left out, because it could name a card in someone's hand.
        frames = "".join(traceback.format_tb(error.__traceback__))
        return None, f"failed\nTraceback (most recent call last):\n{frames}{type(error).__name__}"


def _exit_with_the_bot() -> None:
    """If the bot is killed, a worker ends at once, even in the middle of a job."""
    bot = multiprocessing.parent_process()
    assert bot
    bot.join()
    os._exit(1)
