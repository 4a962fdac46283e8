"""Staying inside Discord's limits, by queueing calls and dropping none."""

import asyncio
import math
import time
from collections import deque

import discord

from bot import metrics
from bot.storage.cluster import Cluster

_SLOW_UPLOAD, _WARY_FOR = 1.0, 120.0
_QUICK_TO_TRUST = 30  # In a crowd some upload is always slow, and deferring doubles the calls.
_USUAL_BLOCK, _LONGEST_BLOCK = 600.0, 86400.0
_WINDOW = 1.05  # This is a little over a second, because calls reach Discord unevenly.
_MOST_RESERVED, _TURN_LASTS = 8, 0.2
_SLACK_BURST = 0.2  # Calls that can wait may take this many seconds' worth of the limit at once.


class BlockedError(OSError):
    """Cloudflare has blocked this machine, and any request would prolong that."""


class UploadSpeed:
    def __init__(self) -> None:
        self._wary_until = 0.0
        self._quick_since = 0

    @property
    def lately_slow(self) -> bool:
        return self._quick_since < _QUICK_TO_TRUST and time.monotonic() < self._wary_until

    def took(self, seconds: float) -> None:
        self._quick_since += 1
        if seconds > _SLOW_UPLOAD:
            self._wary_until, self._quick_since = time.monotonic() + _WARY_FOR, 0


def block_length(error: discord.HTTPException) -> float:
    """Return for how long Cloudflare has blocked this machine, or 0. Its 429 has no `Via`."""
    headers = error.response.headers
    if error.status != 429 or not headers or "Via" in headers:
        return 0.0
    asked = headers.get("Retry-After", "")
    return min(float(asked), _LONGEST_BLOCK) if asked.isdecimal() else _USUAL_BLOCK


class Budget:
    """The global limit on calls a second. Processes that need calls take turns at it."""

    def __init__(self, per_second: float, cluster: Cluster) -> None:
        self._cluster, self._turns = cluster, deque[float]()
        calls = max(1, int(per_second))
        self._window = _WINDOW * max(1.0, calls / per_second)
        self._gap = self._window / calls
        self._spent: deque[float] = deque(maxlen=calls)
        self._queue, self._slack_queue = asyncio.Lock(), asyncio.Lock()
        self._queued, self._slack_at = 0, -math.inf
        metrics.QUEUED_CALLS.set_function(lambda: self._queued)

    @property
    def has_queue(self) -> bool:
        return self._queued > 0

    @property
    def seconds_queued(self) -> float:
        return self._queued * self._gap

    async def spend(self) -> None:
        """Wait, first come first served, until one more call fits."""
        self._queued += 1
        try:
            async with self._queue:
                if len(self._spent) == self._spent.maxlen:
                    await _sleep_until(self._spent[0] + self._window)
                await self._wait_for_turn()
                self._spent.append(time.monotonic())
        finally:
            self._queued -= 1

    async def _wait_for_turn(self) -> None:
        """Several turns are reserved at once, since a busy event loop makes every trip slow."""
        if not self._turns or self._turns[0] < time.monotonic() - _TURN_LASTS:
            count = min(self._queued, _MOST_RESERVED)
            if (wait := await self._cluster.reserve_calls(count, self._gap)) is None:
                return
            first = time.monotonic() + wait
            self._turns = deque(first + turn * self._gap for turn in range(count))
        await _sleep_until(self._turns.popleft())

    async def wait_for_slack(self) -> None:
        """Hold back a call that can wait until nothing is queued. It must still `spend`.

        Such calls are spaced out, or a crowd of them would fill the second ahead of a hand.
        """
        async with self._slack_queue:
            self._slack_at = max(self._slack_at + self._gap, time.monotonic() - _SLACK_BURST)
            await _sleep_until(self._slack_at)
            while self._queued:  # noqa: ASYNC110
                await asyncio.sleep(self._gap)


async def _sleep_until(moment: float) -> None:
    if (wait := moment - time.monotonic()) > 0:
        await asyncio.sleep(wait)
