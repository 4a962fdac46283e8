"""Staying inside a limit on calls a second."""

import asyncio
import time
from collections import deque

_WINDOW = 1.05  # a little over a second, as calls reach Discord unevenly


class Budget:
    def __init__(self, per_second: float) -> None:
        calls = max(1, int(per_second))
        self._window = _WINDOW * max(1.0, calls / per_second)
        self._spent: deque[float] = deque(maxlen=calls)
        self._queue = asyncio.Lock()

    async def spend(self) -> None:
        """Wait, first come first served, until one more call fits."""
        async with self._queue:
            if len(self._spent) == self._spent.maxlen:
                wait = self._spent[0] + self._window - time.monotonic()
                if wait > 0:
                    await asyncio.sleep(wait)
            self._spent.append(time.monotonic())

    async def let_others_pass(self) -> None:
        """Wait until everyone now in the queue has spent."""
        async with self._queue:
            pass

    @property
    def has_queue(self) -> bool:
        return self._queue.locked()
