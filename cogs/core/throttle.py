"""Turns away repeated events, and people pressing faster than anyone plays."""

import time
from math import inf

from cachetools import TTLCache

from bot.errors import RefusalError
from games.words import tr_plural

_BURST_SECONDS = 3
_REMEMBER_SECONDS = 60  # An interaction repeated later than this is past answering anyway.


class Throttle:
    def __init__(self, per_second: int) -> None:
        self._per_second = per_second
        self._seen: TTLCache[int, None] = TTLCache(inf, _REMEMBER_SECONDS)
        self._busy_until: TTLCache[int, float] = TTLCache(inf, _REMEMBER_SECONDS)

    def is_repeat(self, interaction_id: int) -> bool:
        repeat, self._seen[interaction_id] = interaction_id in self._seen, None
        return repeat

    def admit(self, user_id: int) -> None:
        now = time.monotonic()
        busy_until = max(self._busy_until.get(user_id, now), now) + 1 / self._per_second
        if busy_until > now + _BURST_SECONDS + 1e-3:
            raise RefusalError(
                tr_plural(
                    "That's more than {count} press a second, so this one did nothing. "
                    "Wait a moment and try again.",
                    "That's more than {count} presses a second, so this one did nothing. "
                    "Wait a moment and try again.",
                    self._per_second,
                )
            )
        self._busy_until[user_id] = busy_until
