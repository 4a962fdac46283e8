"""Small facts that the bot keeps about itself."""

import asyncio
from collections.abc import Callable
from contextlib import suppress

import sqlalchemy as sa

from bot.errors import StorageError
from bot.storage.database import Database
from bot.storage.schema import notes

# This note says that the database has gone back in time, so messages may be ahead of it.
RESTORED = "restored"
_HEARTBEAT_SECONDS = 30.0


async def read_note(database: Database, name: str) -> str | None:
    value: str | None = await database.scalar(sa.select(notes.c.value).where(notes.c.name == name))
    return value


async def write_note(database: Database, name: str, value: str, *, flush: bool = True) -> None:
    await database.write(database.upsert(notes, {"name": name}, {"value": value}), flush=flush)


class Heartbeat:
    """Notes when this process last ran, so that the next one knows how long the bot was down."""

    def __init__(self, database: Database, first_shard: int, now: Callable[[], float]) -> None:
        self._db, self._note, self._now = database, f"alive {first_shard}", now
        self._written_at = 0.0

    async def last(self) -> float:
        return float(await read_note(self._db, self._note) or 0)

    async def beat(self) -> None:
        if abs(self._now() - self._written_at) >= _HEARTBEAT_SECONDS:
            await self._write()

    async def last_beat(self) -> None:
        with suppress(TimeoutError):  # A failing database must not hold up the stop.
            await asyncio.wait_for(self._write(), 2.0)

    async def _write(self) -> None:
        self._written_at = self._now()
        with suppress(StorageError):
            await write_note(self._db, self._note, repr(self._written_at), flush=False)
