"""Sharing out the CPU when it is short, by queueing work and dropping none."""

import asyncio
import time

from bot import metrics
from cogs.delivery.limits import Budget
from cogs.delivery.renderer import Renderer

_ROUNDS_APART = 6  # Work that had to queue begins this many rounds of the event loop apart.
# A round of the loop that takes fewer seconds than this had nothing else to do.
_IDLE_ROUND, _MOST_ROUNDS_WAITED = 0.0005, 40
# Past either of these, the games in progress are themselves falling behind.
_MOST_TAPS_WAITING, _LONGEST_CALL_QUEUE = 50, 10.0


class Overload:
    """Taps go first, one by one. A message that can wait goes once nothing else is queueing."""

    def __init__(self, budget: Budget, renderer: Renderer) -> None:
        self._budget, self._renderer = budget, renderer
        self._taps, self._background = asyncio.Lock(), asyncio.Lock()
        self._taps_waiting, self._no_taps = 0, asyncio.Event()
        self._no_taps.set()
        metrics.QUEUED_TAPS.set_function(lambda: self._taps_waiting)

    async def admit_tap(self) -> None:
        """Let taps in one by one, so that work begun is finished first.

        Begun all at once, they would make the loop's rounds too long to defer any of them in time.
        """
        self._taps_waiting += 1
        self._no_taps.clear()
        try:
            rounds = _ROUNDS_APART if self._taps.locked() else 1
            async with self._taps:
                for _ in range(rounds):
                    await asyncio.sleep(0)
        finally:
            self._taps_waiting -= 1
            if not self._taps_waiting:
                self._no_taps.set()

    async def wait_for_cpu(self) -> None:
        """Hold back a message that can wait, until the loop is idle and nothing is queueing."""
        async with self._background:
            for _ in range(_MOST_ROUNDS_WAITED):
                began = time.perf_counter()
                await asyncio.sleep(0)
                if time.perf_counter() - began < _IDLE_ROUND:
                    break
            await self._renderer.caught_up.wait()
            await self._no_taps.wait()

    @property
    def refuses_lobbies(self) -> bool:
        calls_behind = self._budget.seconds_queued > _LONGEST_CALL_QUEUE
        return calls_behind or self._taps_waiting > _MOST_TAPS_WAITING
