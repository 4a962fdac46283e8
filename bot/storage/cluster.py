"""Who does what, and which shards are up, when one process has the database to itself."""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from math import inf
from typing import Literal

Duty = Literal["publish", "turn"]


class Cluster:
    patience = inf  # how long the timer may sleep without looking for others' unfinished work

    def __init__(self, now: Callable[[], float]) -> None:
        self._now = now
        self.shard_count = 1
        self.wake_publisher: Callable[[int], None] = lambda table_id: None
        self._up_since: dict[int, float] = {}
        self._stumbled_at = 0.0

    async def shard_up(self, shard: int) -> None:
        self._up_since.setdefault(shard, self._now())

    async def shard_down(self, shard: int) -> None:
        self._up_since.pop(shard, None)

    def stumbled(self) -> None:
        """The database failed, which may have refused someone's move: that is an outage too."""
        self._stumbled_at = self._now()

    async def look_around(self) -> None:
        """Learn about other processes' shards."""

    def online_since(self, guild_id: int | None) -> float:
        """Since when presses in this server, or with None in DMs, have been getting through."""
        return max(self._up_since.get(self.shard_of(guild_id), self._now()), self._stumbled_at)

    def shard_of(self, guild_id: int | None) -> int:
        return (guild_id >> 22) % self.shard_count if guild_id else 0

    @asynccontextmanager
    async def claim(self, duty: Duty, table_id: int) -> AsyncIterator[bool]:
        """Whether this process may do this duty now. Moves never wait for a claim."""
        yield True

    async def close(self) -> None:
        """Give up every claim."""
