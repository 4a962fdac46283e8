"""A worker process: pickled jobs in, pickled outcomes out, until the bot closes the pipe."""

import os
import pickle
import signal
import struct
import sys

LENGTH = struct.Struct("!I")


def main(niceness: int) -> None:
    # The bot stops its workers itself, once it has finished with them.
    for signum in (signal.SIGINT, signal.SIGTERM):
        signal.signal(signum, signal.SIG_IGN)
    if sys.platform != "win32":
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # if the bot is killed, go quietly
        os.nice(niceness)
    outcomes, sys.stdout = sys.stdout.buffer, sys.stderr
    while sys.stdin.buffer.peek(1):  # type: ignore[union-attr]
        job = pickle.load(sys.stdin.buffer)
        try:
            outcome = pickle.dumps((job(), None))
        except Exception as error:
            # Only its kind: the message could name a card in someone's hand.
            outcome = pickle.dumps((None, type(error).__name__))
        outcomes.write(LENGTH.pack(len(outcome)) + outcome)
        outcomes.flush()


if __name__ == "__main__":
    main(int(sys.argv[1]))
