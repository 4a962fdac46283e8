"""Discord's rate limits: on the bot's own token, and on the tokens of interactions."""

import time
from collections import deque
from collections.abc import Callable, Hashable

from tests.harness.loopback.refusals import Headers, rate_limited

GLOBAL_PER_SECOND = 50


class Bucket:
    """So many calls for each key, in a window that opens with the first of them."""

    def __init__(self, name: str, calls: int, seconds: float) -> None:
        self.name, self.calls, self.seconds = name, calls, seconds
        self._windows: dict[Hashable, tuple[float, int]] = {}

    def spend(self, key: Hashable, now: float) -> Headers:
        resets_at, left = self._windows.get(key, (now, 0))
        if resets_at <= now:
            resets_at, left = now + self.seconds, self.calls
        headers = {
            "X-RateLimit-Bucket": self.name,
            "X-RateLimit-Limit": str(self.calls),
            "X-RateLimit-Remaining": str(max(0, left - 1)),
            "X-RateLimit-Reset": f"{time.time() + resets_at - now:.3f}",
            "X-RateLimit-Reset-After": f"{resets_at - now + 0.001:.3f}",
        }
        if not left:
            error = rate_limited(resets_at - now, is_global=False)
            error.headers.update(headers)
            raise error
        self._windows[key] = resets_at, left - 1
        return headers


class Limits:
    def __init__(self, now: Callable[[], float]) -> None:
        self._now = now
        self._recent: deque[float] = deque(maxlen=GLOBAL_PER_SECOND)
        self.channel = Bucket("messages", 5, 5.0)
        self.token = Bucket("webhook", 5, 2.0)
        self.follow_ups = Bucket("follow-ups", 30, 60.0)

    def spend_global(self) -> None:
        """Over any second at all, which is the strictest reading."""
        now = self._now()
        if len(self._recent) == GLOBAL_PER_SECOND and now < self._recent[0] + 1:
            raise rate_limited(self._recent[0] + 1 - now, is_global=True)
        self._recent.append(now)

    def spend_in(self, channel_id: int) -> Headers:
        return self.channel.spend(channel_id, self._now())

    def spend_token(self, token: str, follow_up_in: int | None) -> Headers:
        """The headers tell only of the token's limit: the channel's comes with no warning."""
        headers = self.token.spend(token, self._now())
        if follow_up_in:
            self.follow_ups.spend(follow_up_in, self._now())
        return headers
