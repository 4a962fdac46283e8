"""Discord's rate limits on calls made with the bot's own token."""

import time
from collections import deque

from benchmarks.loopback.refusals import Headers, rate_limited

GLOBAL_PER_SECOND = 50
CHANNEL_CALLS, CHANNEL_SECONDS = 5, 5.0


class Limits:
    def __init__(self) -> None:
        self._recent: deque[float] = deque(maxlen=GLOBAL_PER_SECOND)
        self._channels: dict[int, tuple[float, int]] = {}

    def spend_global(self) -> None:
        """Over any second at all, which is the strictest reading."""
        now = time.monotonic()
        if len(self._recent) == GLOBAL_PER_SECOND and now < self._recent[0] + 1:
            raise rate_limited(self._recent[0] + 1 - now, is_global=True)
        self._recent.append(now)

    def spend_in(self, channel_id: int) -> Headers:
        now = time.monotonic()
        resets_at, left = self._channels.get(channel_id, (now, 0))
        if resets_at <= now:
            resets_at, left = now + CHANNEL_SECONDS, CHANNEL_CALLS
        headers = {
            "X-RateLimit-Bucket": "messages",
            "X-RateLimit-Limit": str(CHANNEL_CALLS),
            "X-RateLimit-Remaining": str(max(0, left - 1)),
            "X-RateLimit-Reset": f"{time.time() + resets_at - now:.3f}",
            "X-RateLimit-Reset-After": f"{resets_at - now + 0.001:.3f}",
        }
        if not left:
            error = rate_limited(resets_at - now, is_global=False)
            error.headers.update(headers)
            raise error
        self._channels[channel_id] = resets_at, left - 1
        return headers
