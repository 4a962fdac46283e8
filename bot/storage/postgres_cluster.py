"""Several processes on one PostgreSQL, arranged by its advisory locks and notifications.

The locks belong to one connection, so a process that dies lets go of them all.
"""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager, suppress
from typing import Any

from sqlalchemy.ext.asyncio import AsyncConnection

from bot.errors import SetupError, StorageError
from bot.storage.cluster import Cluster, Duty
from bot.storage.database import Database

log = logging.getLogger(__name__)

# A table's id: its publishing claim was given up, or someone else has news for its holder.
_RELEASED, _CHANGED = "birdtable_released", "birdtable_changed"
_OWNS_SHARD, _SHARD_IS_UP = 1, 2  # the first half of a two-part lock
_SHARDS_UP = f"""
    SELECT coalesce(array_agg(objid::int), '{{}}') FROM pg_locks
    WHERE locktype = 'advisory' AND objsubid = 2 AND classid = {_SHARD_IS_UP} AND granted
    AND database = (SELECT oid FROM pg_database WHERE datname = current_database())
"""
# The server then drops a vanished machine's locks in half a minute, not two hours.
_KEEPALIVE = (
    "SET tcp_keepalives_idle = 15; SET tcp_keepalives_interval = 5; SET tcp_keepalives_count = 3"
)


class PostgresCluster(Cluster):
    patience = 6.0

    def __init__(self, database: Database, shards: Sequence[int], now: Callable[[], float]) -> None:
        super().__init__(now)
        self._db, self._shards = database, shards
        self._one_at_a_time = asyncio.Lock()
        self._pooled: AsyncConnection | None = None
        self._session: Any = None
        self._mine_up: set[int] = set()
        self._wanted: set[int] = set()
        self._held: set[int] = set()

    async def join(self) -> None:
        """Take this process's shards, or refuse to start beside one that has them."""
        await self._ask("SELECT 1")
        for shard in self._shards:
            if not await self._ask("SELECT pg_try_advisory_lock($1, $2)", _OWNS_SHARD, shard):
                raise SetupError(
                    f"Another Birdtable is serving shard {shard} from this database: stop it, "
                    "or give each process its own BIRDTABLE_SHARDS."
                )

    async def close(self) -> None:
        if self._pooled:
            await self._pooled.invalidate()
            await self._pooled.close()
            self._pooled = None

    async def _ask(self, query: str, *values: Any) -> Any:
        async with self._one_at_a_time:
            with self._db.failures():
                if self._session is None or self._session.is_closed():
                    await self._connect()
                try:
                    return await self._session.fetchval(query, *values)
                except Exception:
                    self._session.terminate()  # or a lock that failed to be released would stay
                    raise

    async def _connect(self) -> None:
        again = self._session is not None
        await self.close()
        self._pooled = await self._db.session()
        self._session = (await self._pooled.get_raw_connection()).driver_connection
        await self._session.execute(_KEEPALIVE)
        for channel in (_RELEASED, _CHANGED):
            await self._session.add_listener(channel, self._heard)
        if again:
            log.warning("reconnected to PostgreSQL")
            self._up_since.clear()  # nobody could move meanwhile
            held = [(_OWNS_SHARD, s) for s in self._shards]
            held += [(_SHARD_IS_UP, s) for s in self._mine_up]
            await self._session.executemany("SELECT pg_try_advisory_lock($1, $2)", held)

    def _heard(self, session: object, pid: int, channel: str, payload: str) -> None:
        if int(payload) in (self._wanted if channel == _RELEASED else self._held):
            self._wanted.discard(int(payload))
            self.wake_publisher(int(payload))

    async def shard_up(self, shard: int) -> None:
        await super().shard_up(shard)
        if shard not in self._mine_up:
            self._mine_up.add(shard)
            with suppress(StorageError):  # reconnecting takes the lock
                await self._ask("SELECT pg_try_advisory_lock($1, $2)", _SHARD_IS_UP, shard)

    async def shard_down(self, shard: int) -> None:
        await super().shard_down(shard)
        if shard in self._mine_up:
            self._mine_up.discard(shard)
            with suppress(StorageError):
                await self._ask("SELECT pg_advisory_unlock($1, $2)", _SHARD_IS_UP, shard)

    async def look_around(self) -> None:
        up = await self._ask(_SHARDS_UP)
        self._up_since = {shard: self._up_since.get(shard, self._now()) for shard in up}
        # A holder that died sent no notification.
        wanted, self._wanted = self._wanted, set()
        for table_id in wanted:
            self.wake_publisher(table_id)

    @asynccontextmanager
    async def claim(self, duty: Duty, table_id: int) -> AsyncIterator[bool]:
        key = table_id if duty == "publish" else -table_id
        if duty == "publish":
            self._wanted.add(table_id)  # before trying, or the holder's notice could slip past
        if not await self._ask("SELECT pg_try_advisory_lock($1::bigint)", key):
            await self._ask("SELECT pg_notify($1, $2)", _CHANGED, str(key))
            yield False
            return
        self._wanted.discard(key)
        self._held.add(key)
        try:
            yield True
        finally:
            self._held.discard(key)
            release = "SELECT pg_advisory_unlock($1::bigint), pg_notify($2, $1::bigint::text)"
            await self._ask(release, key, _RELEASED)
