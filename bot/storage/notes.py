"""Small facts that the bot keeps about itself."""

import asyncio
from collections.abc import Callable
from contextlib import suppress

import sqlalchemy as sa
from pydantic import TypeAdapter

from bot.errors import StorageError
from bot.outages import Outage
from bot.storage.cluster import Cluster
from bot.storage.database import Database
from bot.storage.schema import notes

# This note says that the database has gone back in time, so messages may be ahead of it.
# A backup's holds the time at which it was made.
RESTORED = "restored"
# People forgotten since this time are still to be erased. Older versions leave this note alone.
TO_ERASE = "erase since"
_HEARTBEAT_SECONDS = 30.0
_OUTAGES = TypeAdapter(dict[int, list[Outage]])  # These are by shard.


async def read_note(database: Database, name: str) -> str | None:
    value: str | None = await database.scalar(sa.select(notes.c.value).where(notes.c.name == name))
    return value


async def write_note(database: Database, name: str, value: str, *, flush: bool = True) -> None:
    await database.write(database.upsert(notes, {"name": name}, {"value": value}), flush=flush)


async def restored_from(database: Database) -> float | None:
    """Return the time that a restored database has gone back to, or None if it is not one."""
    stamp = await read_note(database, RESTORED)
    if stamp is None:
        return None
    try:
        return float(stamp)
    except ValueError:  # The copy was made in another way, at or after the bot's last heartbeat.
        return float(await read_note(database, "alive 0") or 0)


class Heartbeat:
    """Notes when this process last ran, and its outages, so that the next knows the time lost."""

    def __init__(
        self, database: Database, first_shard: int, cluster: Cluster, now: Callable[[], float]
    ) -> None:
        self._db, self._cluster, self._now = database, cluster, now
        self._note, self._outages_note = f"alive {first_shard}", f"outages {first_shard}"
        self._written_at, self._stored_outages = 0.0, ""

    async def recall(self) -> None:
        outages = self._cluster.outages
        outages.last_alive_at = float(await read_note(self._db, self._note) or 0)
        outages.recall(
            _OUTAGES.validate_json(await read_note(self._db, self._outages_note) or "{}")
        )

    async def beat(self) -> None:
        if abs(self._now() - self._written_at) >= _HEARTBEAT_SECONDS:
            await self._write()

    async def last_beat(self) -> None:
        with suppress(TimeoutError):  # A failing database must not hold up the stop.
            await asyncio.wait_for(self._write(), 2.0)

    async def _write(self) -> None:
        self._written_at = self._now()
        shards = range(self._cluster.shard_count)
        known = _OUTAGES.dump_json({s: self._cluster.outages.of(s) for s in shards}).decode()
        with suppress(StorageError):
            if known != self._stored_outages:  # This goes first, as the beat ends the last outage.
                await write_note(self._db, self._outages_note, known)
                self._stored_outages = known
            await write_note(self._db, self._note, repr(self._written_at), flush=False)
