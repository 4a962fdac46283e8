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
from bot.storage.batches import Batches
from bot.storage.cluster import Cluster, Duty
from bot.storage.database import Database

log = logging.getLogger(__name__)

# A table's id: its publishing claim was given up, or someone else has news for its holder.
_RELEASED, _CHANGED = "birdtable_released", "birdtable_changed"
_OWNS_SHARD, _SHARD_IS_UP = 1, 2  # the first half of a two-part lock
_LOOKS_BEFORE_WARNING = 3  # this process's own last session takes a moment to end
_SHARDS_UP = f"""
    SELECT coalesce(array_agg(objid::int), '{{}}') FROM pg_locks
    WHERE locktype = 'advisory' AND objsubid = 2 AND classid = {_SHARD_IS_UP} AND granted
    AND database = (SELECT oid FROM pg_database WHERE datname = current_database())
"""
# A process id alone could since have gone to another connection.
_WHO_AM_I = "SELECT (pid, backend_start) FROM pg_stat_activity WHERE pid = pg_backend_pid()"
_END_SESSION = """
    SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE pid = $1 AND backend_start = $2
"""
_TAKE = "SELECT array(SELECT key FROM unnest($1::bigint[]) key WHERE pg_try_advisory_lock(key))"
_RELEASE = f"""
    SELECT pg_advisory_unlock(key), pg_notify('{_RELEASED}', key::text)
    FROM unnest($1::bigint[]) key
"""


class PostgresCluster(Cluster):
    longest_sleep = 6.0

    def __init__(self, database: Database, shards: Sequence[int], now: Callable[[], float]) -> None:
        super().__init__(now)
        self._db, self._shards = database, shards
        self._one_at_a_time = asyncio.Lock()
        self._pooled: AsyncConnection | None = None
        self._session: Any = None
        self._identity: tuple[Any, ...] = ()
        self._shard_locks: set[tuple[int, int]] = set()  # those that this session holds
        self._looks_without = 0
        self._wanted: set[int] = set()
        self._held: set[int] = set()
        self._taking: Batches[Any, int, list[int]] = Batches(
            self._in_session, lambda session, keys: session.fetchval(_TAKE, keys)
        )
        self._releasing: Batches[Any, int, object] = Batches(
            self._in_session, lambda session, keys: session.execute(_RELEASE, keys)
        )

    async def join(self) -> None:
        """Take this process's shards, or refuse to start beside one that has them."""
        await self._settle_shard_locks()
        if taken := self._held_elsewhere():
            raise SetupError(
                f"Another Birdtable is serving shard {taken[0]} from this database: stop it, "
                "or give each process its own BIRDTABLE_SHARDS."
            )

    def _held_elsewhere(self) -> list[int]:
        return [shard for shard in self._shards if (_OWNS_SHARD, shard) not in self._shard_locks]

    async def close(self) -> None:
        if self._pooled:
            await self._pooled.invalidate()
            await self._pooled.close()
            self._pooled = None

    @asynccontextmanager
    async def _in_session(self) -> AsyncIterator[Any]:
        async with self._one_at_a_time:
            with self._db.failures():
                try:
                    if self._session is None or self._session.is_closed():
                        await self._connect()
                    yield self._session
                except Exception:
                    if self._session:  # or a lock that failed to be released would stay
                        self._session.terminate()
                    raise

    async def _ask(self, query: str, *values: Any) -> Any:
        async with self._in_session() as session:
            return await session.fetchval(query, *values)

    async def _connect(self) -> None:
        await self.close()
        self._shard_locks.clear()
        self._held.clear()
        self._pooled = await self._db.session()
        self._session = (await self._pooled.get_raw_connection()).driver_connection
        for channel in (_RELEASED, _CHANGED):
            await self._session.add_listener(channel, self._heard)
        if self._identity:
            # The server may not have noticed the loss, and would keep that session's locks.
            await self._session.execute(_END_SESSION, *self._identity)
            log.warning("reconnected to PostgreSQL")
        self._identity = await self._session.fetchval(_WHO_AM_I)
        await self._match_shard_locks(self._session)

    def _needed_locks(self) -> set[tuple[int, int]]:
        owned = {(_OWNS_SHARD, shard) for shard in self._shards}
        return owned | {(_SHARD_IS_UP, shard) for shard in self._mine_up}

    async def _match_shard_locks(self, session: Any) -> None:
        needed = self._needed_locks()
        for lock in self._shard_locks - needed:
            await session.execute("SELECT pg_advisory_unlock($1, $2)", *lock)
            self._shard_locks.discard(lock)
        for lock in sorted(needed - self._shard_locks):
            if await session.fetchval("SELECT pg_try_advisory_lock($1, $2)", *lock):
                self._shard_locks.add(lock)

    async def _settle_shard_locks(self) -> None:
        """A lock that is refused now is asked for again at every look around."""
        async with self._in_session() as session:
            await self._match_shard_locks(session)

    def _heard(self, session: object, pid: int, channel: str, payload: str) -> None:
        if int(payload) in (self._wanted if channel == _RELEASED else self._held):
            self._wanted.discard(int(payload))
            self.wake_publisher(int(payload))

    async def shard_up(self, shard: int) -> None:
        await super().shard_up(shard)
        with suppress(StorageError):
            await self._settle_shard_locks()

    async def shard_down(self, shard: int) -> None:
        await super().shard_down(shard)
        with suppress(StorageError):
            await self._settle_shard_locks()

    async def look_around(self) -> None:
        await self._settle_shard_locks()
        self._looks_without = self._looks_without + 1 if self._held_elsewhere() else 0
        if self._looks_without == _LOOKS_BEFORE_WARNING:
            log.warning(
                "another Birdtable has shards %s: stop one of the two", self._held_elsewhere()
            )
        self.outages.shards_up(await self._ask(_SHARDS_UP))
        # A holder that died sent no notification.
        wanted, self._wanted = self._wanted, set()
        for table_id in wanted:
            self.wake_publisher(table_id)

    def still_publishes(self, table_id: int) -> bool:
        return table_id in self._held and not self._session.is_closed()

    @asynccontextmanager
    async def claim(self, duty: Duty, table_id: int) -> AsyncIterator[bool]:
        key = table_id if duty == "publish" else -table_id
        if duty == "publish":
            self._wanted.add(table_id)  # before trying, or the holder's notice could slip past
        if key not in await self._taking.join(key):
            await self._ask("SELECT pg_notify($1, $2)", _CHANGED, str(key))
            yield False
            return
        self._wanted.discard(key)
        self._held.add(key)
        try:
            yield True
        finally:
            self._held.discard(key)
            await self._releasing.join(key)
