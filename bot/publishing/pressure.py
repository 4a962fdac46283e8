"""Whether the bot is short of calls, and so must make the savings that only a crowd needs."""

import logging
import time
from collections import deque

from bot import metrics

log = logging.getLogger(__name__)

_WINDOW = 5.0
_PRESSED_ABOVE, _EASED_BELOW = 0.8, 0.4  # shares of the limit
_CALM_FOR = 30.0


class Pressure:
    def __init__(self, calls_a_second: float) -> None:
        self._room = calls_a_second * _WINDOW
        self._wanted: deque[float] = deque()
        self._pressed = False
        self._busy_at = 0.0
        metrics.UNDER_PRESSURE.set_function(lambda: self.high)

    def call_wanted(self) -> None:
        """Count a call, made or saved: the savings must not hide the need for them."""
        self._wanted.append(time.monotonic())
        self._review()

    @property
    def high(self) -> bool:
        self._review()
        return self._pressed

    def _review(self) -> None:
        now = time.monotonic()
        while self._wanted and self._wanted[0] < now - _WINDOW:
            self._wanted.popleft()
        share = len(self._wanted) / self._room
        if share > _EASED_BELOW:
            self._busy_at = now
        if not self._pressed and share > _PRESSED_ABOVE:
            self._pressed = True
            log.info("the global limit is nearly used up: follow-ups take over where allowed")
        elif self._pressed and now > self._busy_at + _CALM_FOR:
            self._pressed = False
            log.info("the global limit has room again: back to ordinary messages")
