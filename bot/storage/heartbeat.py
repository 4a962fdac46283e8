"""A note of when this process was last running, so that the next knows how long it was away."""

import asyncio
from collections.abc import Callable
from contextlib import suppress

from bot.errors import StorageError
from bot.storage.database import Database
from bot.storage.notes import read_note, write_note

_AT_MOST_EVERY = 30.0


class Heartbeat:
    def __init__(self, database: Database, first_shard: int, now: Callable[[], float]) -> None:
        self._db, self._note, self._now = database, f"alive {first_shard}", now
        self._written_at = 0.0

    async def last(self) -> float:
        return float(await read_note(self._db, self._note) or 0)

    async def beat(self) -> None:
        if abs(self._now() - self._written_at) >= _AT_MOST_EVERY:
            await self._write()

    async def last_beat(self) -> None:
        with suppress(TimeoutError):  # a failing database must not hold up the stop
            await asyncio.wait_for(self._write(), 2.0)

    async def _write(self) -> None:
        self._written_at = self._now()
        with suppress(StorageError):
            await write_note(self._db, self._note, repr(self._written_at), flush=False)
