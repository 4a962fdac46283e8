"""Turns away repeated events, and people pressing faster than anyone plays."""

import time
from collections import OrderedDict

from bot.errors import RefusalError
from games.words import tr_plural

_BURST_SECONDS = 3
_REMEMBER_SECONDS = 60  # an interaction repeated later than this is past answering anyway


class Throttle:
    def __init__(self, per_second: int) -> None:
        self._per_second = per_second
        self._seen: OrderedDict[int, float] = OrderedDict()
        self._busy_until: OrderedDict[int, float] = OrderedDict()

    def is_repeat(self, interaction_id: int) -> bool:
        now = time.monotonic()
        _drop_before(self._seen, now - _REMEMBER_SECONDS)
        if interaction_id in self._seen:
            return True
        self._seen[interaction_id] = now
        return False

    def admit(self, user_id: int) -> None:
        now = time.monotonic()
        _drop_before(self._busy_until, now)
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
        self._busy_until.move_to_end(user_id)


def _drop_before(times: OrderedDict[int, float], limit: float) -> None:
    while times and next(iter(times.values())) < limit:
        times.popitem(last=False)
