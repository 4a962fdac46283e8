"""Whether the process is short of CPU, and what it gives up so that games keep moving."""

import asyncio
import logging
import time
from collections.abc import Callable
from enum import IntEnum
from statistics import fmean

from bot import metrics

log = logging.getLogger(__name__)

_STEP_EVERY = 1.0
_EASE_EVERY = 10.0
_LONGEST_COUNTED = 0.5  # so that one stall is not taken for a shortage
# Fewer people than this are no crowd, whatever holds them up, and shedding would not help them.
_CROWD, _CROWD_WITHIN = 20, 5.0


class Shed(IntEnum):
    """In the order in which they go."""

    PREVIEWS = 1
    WAITING_HANDS = 2
    PUBLIC_TABLES = 3
    NEW_LOBBIES = 4


# The mean wait past which each goes. It comes back after a while at under half of that.
_SHED_ABOVE = {
    Shed.PREVIEWS: 0.04,
    Shed.WAITING_HANDS: 0.04,
    Shed.PUBLIC_TABLES: 0.04,
    Shed.NEW_LOBBIES: 0.15,
}


class Overload:
    """It goes by waits for the event loop and for drawings, which no slow network lengthens."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._level = 0
        self._waits: list[float] = []
        self._tapped_at: dict[int, float] = {}
        self._reviewed_at = self._needed_at = clock()
        metrics.SHEDDING.set_function(lambda: self.level)

    def tapped(self, user_id: int) -> None:
        now = self._tapped_at[user_id] = self._clock()
        asyncio.get_running_loop().call_soon(self.waited_since, now)

    def waited_since(self, began: float) -> None:
        self._review()
        self._waits.append(min(self._clock() - began, _LONGEST_COUNTED))

    @property
    def level(self) -> int:
        self._review()
        return self._level

    def sheds(self, what: Shed) -> bool:
        return self.level >= what

    def _review(self) -> None:
        now = self._clock()
        if now < self._reviewed_at + _STEP_EVERY:
            return
        self._tapped_at = {
            who: at for who, at in self._tapped_at.items() if at > now - _CROWD_WITHIN
        }
        wait = fmean(self._waits or [0.0]) if len(self._tapped_at) >= _CROWD else 0.0
        self._reviewed_at, self._waits = now, []
        if self._level < max(Shed) and wait > _SHED_ABOVE[Shed(self._level + 1)]:
            self._level, self._needed_at = self._level + 1, now
            log.info("short of CPU: shedding %s", _in_words(self._level))
        elif self._level and wait > _SHED_ABOVE[Shed(self._level)] / 2:
            self._needed_at = now
        while self._level and now >= self._needed_at + _EASE_EVERY:
            log.info("there is CPU again for %s", _in_words(self._level))
            self._level, self._needed_at = self._level - 1, self._needed_at + _EASE_EVERY


def _in_words(level: int) -> str:
    return Shed(level).name.lower().replace("_", " ")
