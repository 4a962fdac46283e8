"""When presses could not get through, as far as this process and its forerunners know."""

import time
from collections import defaultdict, deque
from collections.abc import Callable, Collection, Iterable, Mapping
from typing import NamedTuple

_KEPT = 50
_CLOCK_STEP = 5.0  # A smaller difference between the two clocks is mere drift.
_AFTER_A_FAILURE = 30.0  # The database is taken to be failing for this long after a failure.


class Outage(NamedTuple):
    """A time in which presses could not get through. One still going on ends now."""

    began: float
    ended: float


def time_lost(outages: Iterable[Outage], since: float, now: float) -> float:
    return sum(max(0.0, min(ended, now) - max(began, since)) for began, ended in outages)


class Outages:
    def __init__(self, now: Callable[[], float]) -> None:
        self._now = now
        self.last_alive_at = 0.0  # Every shard was down from then until this process connected it.
        self._down_since: dict[int, float] = {}
        self.up: set[int] = set()
        # These are kept by shard, or under None if they stopped every shard.
        self._past: defaultdict[int | None, deque[Outage]] = defaultdict(
            lambda: deque(maxlen=_KEPT)
        )
        self._clock_offset: float | None = None
        self._blocked_until = 0.0

    def recall(self, earlier: Mapping[int, Iterable[Outage]]) -> None:
        """Take up what an earlier process knew, since games may still be owed that time."""
        for shard, outages in earlier.items():
            self._past[shard].extend(each for each in outages if each.ended <= self._now())

    def shards_up(self, up: Collection[int]) -> None:
        now = self._now()
        for shard in set(up) - self.up:
            self._past[shard].append(Outage(self._down_since.pop(shard, self.last_alive_at), now))
        self._down_since |= dict.fromkeys(self.up - set(up), now)
        self.up = set(up)

    def stopped_for(self, seconds: float) -> None:
        """Something failed that stops every shard's presses, and is taken to last that long."""
        now, past = self._now(), self._past[None]
        if past and past[-1].ended >= now:
            past[-1] = Outage(past[-1].began, max(past[-1].ended, now + seconds))
        else:
            past.append(Outage(now, now + seconds))

    def blocked_for(self, seconds: float) -> None:
        """This machine may send nothing to Discord for that long, so it can answer no press."""
        self._blocked_until = time.monotonic() + seconds
        self.stopped_for(seconds)

    @property
    def is_blocked(self) -> bool:
        return time.monotonic() < self._blocked_until

    def database_failed(self) -> None:
        """It may have refused someone's move, so that is an outage too."""
        self.stopped_for(_AFTER_A_FAILURE)

    def clock_step(self) -> float:
        """How far the wall clock has jumped since last asked. A machine's sleep is such a jump."""
        now = self._now()
        before, self._clock_offset = self._clock_offset, now - time.monotonic()
        step = 0.0 if before is None else self._clock_offset - before
        if step > _CLOCK_STEP:
            self._past[None].append(Outage(now - step, now))
        elif step < -_CLOCK_STEP:
            self._past.clear()
            self._down_since = {shard: at + step for shard, at in self._down_since.items()}
        else:
            return 0.0
        return step

    def of(self, *shards: int) -> list[Outage]:
        now, outages = self._now(), list(self._past[None])
        for shard in shards:
            outages += self._past[shard]
            if shard not in self.up:
                outages.append(Outage(self._down_since.get(shard, self.last_alive_at), now))
        merged: list[Outage] = []
        for began, ended in sorted(outages):
            if merged and began <= merged[-1].ended:
                began, ended = merged[-1].began, max(ended, merged.pop().ended)
            merged.append(Outage(began, min(ended, now)))
        return merged
