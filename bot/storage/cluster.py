"""Who does what, and which shards are up, when one process has the database to itself."""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from math import inf
from typing import Literal

from bot.storage.outages import Outages
from bot.tables.clock import Outage

Duty = Literal["publish", "turn", "job"]
_AFTER_A_FAILURE = 30.0  # for which the database is taken to be failing still


class Cluster:
    longest_sleep = inf  # of the timer, without looking for others' unfinished work

    def __init__(self, now: Callable[[], float]) -> None:
        self.shard_count = 1
        self.wake_publisher: Callable[[int], None] = lambda table_id: None
        self._mine_up: set[int] = set()
        self.outages = Outages(now)

    async def shard_up(self, shard: int) -> None:
        self._mine_up.add(shard)
        self.outages.shards_up(self.outages.up | {shard})

    async def shard_down(self, shard: int) -> None:
        self._mine_up.discard(shard)
        self.outages.shards_up(self.outages.up - {shard})

    def database_failed(self) -> None:
        """It may have refused someone's move: that is an outage too."""
        self.outages.stopped_for(_AFTER_A_FAILURE)

    async def look_around(self) -> None:
        """Learn about other processes' shards."""

    def outages_in(self, guild_id: int | None) -> list[Outage]:
        """When presses in this server, or with None in DMs, were not getting through."""
        return self.outages.of(self.shard_of(guild_id))

    def shard_of(self, guild_id: int | None) -> int:
        return (guild_id >> 22) % self.shard_count if guild_id else 0

    @asynccontextmanager
    async def claim(self, duty: Duty, table_id: int) -> AsyncIterator[bool]:
        """Whether this process may do this duty now. Moves never wait for a claim."""
        yield True

    def still_publishes(self, table_id: int) -> bool:
        """Whether a claim to publish it, once had, has not been lost."""
        return True

    async def close(self) -> None:
        """Give up every claim."""
