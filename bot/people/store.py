"""People's names and preferences, and what the lifecycle's events do to them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import sqlalchemy as sa

from bot.lifecycle import Lifecycle, delete_in_batches
from bot.storage.cache import PersonCache
from bot.storage.cluster import Cluster
from bot.storage.database import Database
from bot.storage.schema import entrants, people, results, seats
from bot.tables.model import Seat

_THEM = people.c.user_id == sa.bindparam("user_id")
_READER = sa.select(*people.c["chosen_language", "language", "text_only"]).where(_THEM)


class Reader(NamedTuple):
    """How a person reads the bot's messages."""

    chosen_language: str | None
    last_language: str
    text_only: bool


class PeopleStore:
    def __init__(self, database: Database, cluster: Cluster, now: Callable[[], float]) -> None:
        self._db, self._cluster, self._now = database, cluster, now
        self._readers = PersonCache(cluster, self._read_reader)  # Every tap asks for one.

    async def seat_for(
        self, user_id: int, name: str, language: str, **preferences: bool | str | None
    ) -> Seat:
        """Note a person's name and any new preferences, and make them a seat."""
        changes = {"name": name, "seen_at": self._now(), "language": language, **preferences}
        newcomer = {"user_id": user_id, "by_dm": True, "text_only": False}
        await self._db.write(self._db.upsert(people, newcomer, changes))
        await self.announce(user_id)
        return await self.as_preferred(Seat(name, user_id, language=language))

    async def as_preferred(self, seat: Seat) -> Seat:
        """With its person's latest preferences. It stores nothing, as they may be being erased."""
        for row in await self._db.read(sa.select(people).where(people.c.user_id == seat.user_id)):
            return replace(seat, by_dm=row.by_dm, text_only=row.text_only, language=row.language)
        return seat

    async def reader(self, user_id: int) -> Reader | None:
        return await self._readers.get(user_id)

    async def _read_reader(self, user_id: int) -> Reader | None:
        rows = await self._db.read(_READER, {"user_id": user_id})
        return Reader._make(rows[0]) if rows else None

    async def announce(self, *user_ids: int) -> None:
        """Call this after a write that changes how they read, or deletes their rows."""
        await self._cluster.announce(user_ids)

    async def remember_language(self, user_id: int, language: str) -> None:
        update = sa.update(people).where(people.c.user_id == user_id)
        await self._db.write(update.values(language=language))
        await self.announce(user_id)

    async def is_known(self, user_id: int) -> bool:
        return await self.reader(user_id) is not None

    async def dm_channel(self, user_id: int) -> int | None:
        query = sa.select(people.c.dm_channel_id).where(people.c.user_id == user_id)
        channel_id: int | None = await self._db.scalar(query)
        return channel_id

    async def set_dm_channel(self, user_id: int, channel_id: int | None) -> None:
        update = sa.update(people).where(people.c.user_id == user_id)
        await self._db.write(update.values(dm_channel_id=channel_id))


@dataclass(frozen=True)
class PeopleLifecycle(Lifecycle):
    database: Database
    store: PeopleStore

    async def withdraw_person(self, user_id: int, alias: int) -> None:
        """A preference is never under way."""

    async def forget_person(self, user_id: int, alias: int) -> None:
        await self.database.write(sa.delete(people).filter_by(user_id=user_id))
        await self.store.announce(user_id)

    async def person_barred(self, guild_id: int, user_id: int) -> None:
        """Preferences belong to no server."""

    async def bot_removed(self, guild_id: int) -> None:
        """Preferences belong to no server."""

    async def backup_restored(self) -> None:
        """No message has to keep up with a preference."""

    async def outage_ended(self) -> None:
        """Nothing here depends on time."""

    async def prune(self, ended_before: float, departed: Sequence[int]) -> None:
        """Delete those who have not been seen since, and whom nothing else names."""
        traces = (
            sa.exists().where(t.c.user_id == people.c.user_id) for t in (seats, results, entrants)
        )
        unseen = sa.and_(people.c.seen_at < ended_before, ~sa.or_(*traces))
        await self.store.announce(*await delete_in_batches(self.database, people.c.user_id, unseen))
