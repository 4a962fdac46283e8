"""Who does what, and which shards are up, when one process has the database to itself."""

from collections.abc import AsyncIterator, Callable, Collection
from contextlib import asynccontextmanager
from math import inf

from bot.events import Event
from bot.outages import Outage, Outages

ENDPOINT = -1  # The HTTP endpoint goes up and down as a shard does, under this number.


class Cluster:
    longest_sleep = inf  # The timer looks for others' unfinished work at least this often.

    def __init__(self, outages: Outages) -> None:
        self.outages = outages
        self.shard_count = 1
        self.by_endpoint = False  # Discord sends every press there, and none to a shard.
        # It names a person of whom nothing cached may be trusted. None stands for everybody.
        self.person_changed: Event[int | None] = Event()
        self._mine_up: set[int] = set()
        self._others_up: set[int] = set()

    async def shard_up(self, shard: int) -> None:
        self._mine_up.add(shard)
        self._note_outages()

    async def shard_down(self, shard: int) -> None:
        self._mine_up.discard(shard)
        self._note_outages()

    def route_presses(self, by_endpoint: bool) -> None:
        self.by_endpoint = by_endpoint
        self._note_outages()

    def _note_outages(self) -> None:
        up = self._mine_up | self._others_up
        if self.by_endpoint:
            self.outages.shards_up(range(self.shard_count) if ENDPOINT in up else ())
        else:
            self.outages.shards_up(up - {ENDPOINT})

    async def announce(self, user_ids: Collection[int]) -> None:
        """Tell every process that these people's preferences or seats have changed."""
        for user_id in user_ids:
            self.person_changed.emit(user_id)

    @property
    def hears_announcements(self) -> bool:
        return True

    async def ping(self) -> None:
        """Raise StorageError if the database's server cannot be reached."""

    async def reserve_calls(self, count: int, gap: float) -> float | None:
        """Reserve turns at Discord's global limit, `gap` seconds apart.

        Return the seconds until the first, or None if no other process shares the limit.
        """
        return None

    async def look_around(self) -> None:
        """Learn about other processes' shards."""

    def outages_in(self, guild_id: int | None) -> list[Outage]:
        """When presses in this server, or with None in DMs, were not getting through."""
        return self.outages.of(self.shard_of(guild_id))

    def outages_anywhere(self) -> list[Outage]:
        """When any shard's presses were not getting through."""
        return self.outages.of(*range(self.shard_count))

    def shard_of(self, guild_id: int | None) -> int:
        return (guild_id >> 22) % self.shard_count if guild_id else 0

    @asynccontextmanager
    async def claim(self, work_id: int) -> AsyncIterator[bool]:
        """Say whether this process may serve that table's clock, or run that job."""
        yield True

    @asynccontextmanager
    async def claim_publishing(
        self, subject_id: int, wake: Callable[[int], None]
    ) -> AsyncIterator[bool]:
        """Say whether this process may publish the subject. Moves never wait for a claim.

        `wake` is called if another process changes the subject, or gives up the claim.
        """
        yield True

    def still_publishes(self, subject_id: int) -> bool:
        """Whether a claim to publish it, once had, has not been lost."""
        return True
