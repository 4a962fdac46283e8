"""What recent calls have shown about Discord's limits, beyond the global one."""

import logging
import time
from collections import Counter, deque
from collections.abc import Callable

import discord

log = logging.getLogger(__name__)

_FOLLOW_UPS_A_MINUTE = 20  # of about 30 in a channel: the rest are for answers, which cannot wait
_SLOW_UPLOAD, _WARY_FOR = 1.0, 120.0
_QUICK_TO_TRUST = 30  # in a crowd some upload is always slow, and deferring doubles the calls
_USUAL_BLOCK, _LONGEST_BLOCK = 600.0, 86400.0


class BlockedError(OSError):
    """Cloudflare has blocked this machine, and any request would prolong that."""


class FollowUpAllowance:
    def __init__(self) -> None:
        self._sent: deque[tuple[float, int]] = deque()
        self._by_channel: Counter[int] = Counter()

    def has_room(self, channel_id: int) -> bool:
        self._forget_old()
        return self._by_channel[channel_id] < _FOLLOW_UPS_A_MINUTE

    def spend(self, channel_id: int) -> None:
        self._forget_old()
        self._sent.append((time.monotonic(), channel_id))
        self._by_channel[channel_id] += 1

    def _forget_old(self) -> None:
        while self._sent and self._sent[0][0] < time.monotonic() - 60:
            _, channel_id = self._sent.popleft()
            self._by_channel[channel_id] -= 1
            if not self._by_channel[channel_id]:
                del self._by_channel[channel_id]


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


class Block:
    """A 429 from Cloudflare. Unlike Discord's own, it has come by way of no `Via`."""

    def __init__(self, on_block: Callable[[float], None]) -> None:
        self._on_block = on_block
        self._until = 0.0

    @property
    def in_force(self) -> bool:
        return time.monotonic() < self._until

    def check(self, error: discord.HTTPException) -> None:
        headers = error.response.headers
        if error.status != 429 or not headers or "Via" in headers or self.in_force:
            return
        asked = headers.get("Retry-After", "")
        seconds = min(float(asked), _LONGEST_BLOCK) if asked.isdecimal() else _USUAL_BLOCK
        self._until = time.monotonic() + seconds
        log.warning("Cloudflare has blocked this machine: sending nothing for %.0f s", seconds)
        self._on_block(seconds)
