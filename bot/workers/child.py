"""A worker process: pickled jobs in, pickled outcomes out, until the bot closes the pipe."""

import faulthandler
import os
import pickle
import signal
import struct
import sys
import traceback
from collections.abc import Callable
from typing import Any

LENGTH = struct.Struct("!I")

Outcome = tuple[Any, str | None]  # a result, or else what went wrong


def attempt(job: Callable[[], object]) -> Outcome:
    try:
        return job(), None
    except Exception as error:
        # Its frames and its type only: the message could name a card in someone's hand.
        frames = "".join(traceback.format_tb(error.__traceback__))
        return None, f"failed\nTraceback (most recent call last):\n{frames}{type(error).__name__}"


def main(niceness: int) -> None:
    faulthandler.enable()  # so that a crash in compiled code leaves its frames too
    # The bot stops its workers itself, once it has finished with them.
    for signum in (signal.SIGINT, signal.SIGTERM):
        signal.signal(signum, signal.SIG_IGN)
    if sys.platform != "win32":
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # if the bot is killed, go quietly
        os.nice(niceness)
    outcomes, sys.stdout = sys.stdout.buffer, sys.stderr
    while sys.stdin.buffer.peek(1):  # type: ignore[union-attr]
        outcome = pickle.dumps(attempt(pickle.load(sys.stdin.buffer)))
        outcomes.write(LENGTH.pack(len(outcome)) + outcome)
        outcomes.flush()


if __name__ == "__main__":
    main(int(sys.argv[1]))
