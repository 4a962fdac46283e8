"""When the process is short of CPU: how taps queue, and what is given up to keep games moving."""

import asyncio
import logging
import time
from collections.abc import Callable
from enum import IntEnum
from math import inf
from typing import NamedTuple

from bot import metrics

log = logging.getLogger(__name__)

_STEP_EVERY, _EASE_EVERY = 1.0, 10.0
# Fewer people than this are no crowd, whatever holds them up, and shedding would not help them.
_CROWD, _CROWD_WITHIN = 20, 5.0
_ROUNDS_APART = 6  # of the event loop, between taps that have had to queue


class Shed(IntEnum):
    """In the order in which they go."""

    PREVIEWS = 1
    WAITING_HANDS = 2
    PUBLIC_TABLES = 3
    NEW_LOBBIES = 4


class _Strain(NamedTuple):
    """Neither grows when it is Discord or the database that is slow."""

    cpu: float  # the event loop's share of a core
    queue: float  # seconds that even the luckiest tap, or drawing, had to wait

    def passes(self, limit: "_Strain") -> bool:
        return self.cpu > limit.cpu or self.queue > limit.queue


class _Limits(NamedTuple):
    shed_above: _Strain
    eased_below: _Strain


_USUAL = _Limits(_Strain(0.9, 0.1), _Strain(0.7, 0.05))
_LAST_RESORT = _Limits(_Strain(inf, 0.5), _Strain(inf, 0.25))


def _limits(level: int) -> _Limits:
    return _LAST_RESORT if level == Shed.NEW_LOBBIES else _USUAL


class Overload:
    def __init__(
        self,
        clock: Callable[[], float] = time.monotonic,
        cpu_clock: Callable[[], float] = time.thread_time,
    ) -> None:
        self._clock, self._cpu_clock = clock, cpu_clock
        self._level = 0
        self._eased_at: dict[int, float] = {}
        self._queue = asyncio.Lock()
        self._admitted_at: dict[int, float] = {}
        self._tap_waits: list[float] = []
        self._drawing_waits: list[float] = []
        self._reviewed_at = self._needed_at = clock()
        self._cpu_used = cpu_clock()
        metrics.SHEDDING.set_function(lambda: self.level)

    async def admit(self, user_id: int) -> None:
        """Let taps in one by one, so that work begun is finished first.

        Begun all at once, they would make the loop's rounds too long to defer any of them in time.
        """
        arrived_at, queued = self._clock(), self._queue.locked()
        async with self._queue:
            for _ in range(_ROUNDS_APART if queued else 1):
                await asyncio.sleep(0)
        self.admitted(user_id, self._clock() - arrived_at)

    def admitted(self, user_id: int, after: float) -> None:
        self._review()
        self._admitted_at[user_id] = self._clock()
        self._tap_waits.append(after)

    def drew_in(self, seconds: float) -> None:
        self._review()
        self._drawing_waits.append(seconds)

    @property
    def level(self) -> int:
        self._review()
        return self._level

    def sheds(self, what: Shed, within: float = 0.0) -> bool:
        """Now, or at any time `within` that many seconds."""
        return self.level >= what or self._eased_at.get(what, -inf) > self._clock() - within

    def _review(self) -> None:
        now = self._clock()
        if now < self._reviewed_at + _STEP_EVERY:
            return
        strain = self._strain_until(now)
        if self._level < max(Shed) and strain.passes(_limits(self._level + 1).shed_above):
            self._level, self._needed_at = self._level + 1, now
            log.info("short of CPU: shedding %s", _in_words(self._level))
        elif strain.passes(_limits(self._level).eased_below):
            self._needed_at = now
        while self._level and now >= self._needed_at + _EASE_EVERY:
            log.info("there is CPU again for %s", _in_words(self._level))
            self._eased_at[self._level] = now
            self._level, self._needed_at = self._level - 1, self._needed_at + _EASE_EVERY

    def _strain_until(self, now: float) -> _Strain:
        """Since the last review. It begins the count afresh."""
        used = self._cpu_clock()
        queue = max(min(waits, default=0.0) for waits in (self._tap_waits, self._drawing_waits))
        strain = _Strain((used - self._cpu_used) / (now - self._reviewed_at), queue)
        self._reviewed_at, self._cpu_used = now, used
        self._tap_waits, self._drawing_waits = [], []
        since = now - _CROWD_WITHIN
        self._admitted_at = {who: at for who, at in self._admitted_at.items() if at > since}
        return strain if len(self._admitted_at) >= _CROWD else _Strain(0.0, 0.0)


def _in_words(level: int) -> str:
    return Shed(level).name.lower().replace("_", " ")
