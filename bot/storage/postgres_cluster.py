"""Several processes on one PostgreSQL, arranged by its advisory locks and notifications.

The locks belong to one connection, so a process that dies lets go of them all.
"""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable, Collection, Sequence
from contextlib import AbstractAsyncContextManager, asynccontextmanager, suppress
from typing import TYPE_CHECKING, Any

from bot.errors import InUseError, StorageError
from bot.outages import Outages
from bot.storage.cluster import Cluster
from bot.storage.database import Database

if TYPE_CHECKING:
    from bot.storage.postgres_session import Session

log = logging.getLogger(__name__)

# Each notification carries a subject's id. The first says that its publishing claim was given up,
# and the second that another process has news for the claim's holder.
_RELEASED, _CHANGED = "birdtable_released", "birdtable_changed"
_JOINED = "birdtable_joined"  # This one carries nothing, and says that a process has connected.
_PERSON = "birdtable_person"  # This one carries a person's id.
# A shard's lock is one of the first two and the shard's number. Every process holds the third.
_OWNS_SHARD, _SHARD_IS_UP, _IS_PRESENT = 1, 2, 3
_CHECKS_BEFORE_WARNING = 3  # This process's own last session takes a moment to end.
_OTHERS_LOCKS = """
    SELECT coalesce(array_agg(array[classid::int, objid::int]), '{}') FROM pg_locks
    WHERE locktype = 'advisory' AND objsubid = 2 AND granted AND pid <> pg_backend_pid()
    AND database = (SELECT oid FROM pg_database WHERE datname = current_database())
"""
# The mark expires at the next free turn. Turns may run a tenth of a second ahead, for a burst.
# No queue is a minute long, so a later time means that the server's clock was put back.
_RESERVE_CALLS = """
    WITH asked AS (SELECT extract(epoch FROM clock_timestamp())::float AS at, %s::float AS length)
    INSERT INTO marks SELECT 'global limit', at + length FROM asked
    ON CONFLICT (name) DO UPDATE SET expires_at = CASE
        WHEN marks.expires_at > excluded.expires_at + 60 THEN excluded.expires_at
        ELSE greatest(excluded.expires_at, marks.expires_at + (SELECT length FROM asked)) END
    RETURNING expires_at - (SELECT at + length FROM asked) - 0.1
"""
# A process id alone could since have gone to another connection.
_IDENTITY = "pid || ' ' || extract(epoch FROM backend_start)"
_WHO_AM_I = f"SELECT {_IDENTITY} FROM pg_stat_activity WHERE pid = pg_backend_pid()"
# If it holds no lock, then a session pooler may have cleared it and lent it out again.
_END_SESSION = f"""
    SELECT pg_terminate_backend(pid) FROM pg_stat_activity
    WHERE {_IDENTITY} = %s AND pid IN (SELECT pid FROM pg_locks WHERE locktype = 'advisory')
"""
_ANNOUNCE = f"SELECT pg_notify('{_PERSON}', id::text) FROM unnest(%s::bigint[]) id"
_TAKE = "SELECT array(SELECT key FROM unnest(%s::bigint[]) key WHERE pg_try_advisory_lock(key))"
_RELEASE = f"""
    SELECT pg_advisory_unlock(key), pg_notify('{_RELEASED}', key::text)
    FROM unnest(%s::bigint[]) key
"""


class _LockBatcher:
    """Sends all waiting keys in one query, because a busy event loop makes every trip slow."""

    def __init__(
        self, session: Callable[[], AbstractAsyncContextManager["Session"]], query: str
    ) -> None:
        self._session, self._query = session, query
        self._waiting: tuple[list[int], asyncio.Task[Any]] | None = None

    async def submit(self, key: int) -> Any:
        """Add a key to the batch that waits for the session, and return that batch's result."""
        if self._waiting is None:
            keys: list[int] = []
            self._waiting = keys, asyncio.create_task(self._send(keys))
        self._waiting[0].append(key)
        return await asyncio.shield(self._waiting[1])

    async def _send(self, keys: list[int]) -> Any:
        try:
            async with self._session() as session:
                self._waiting = None
                return await session.fetch_value(self._query, keys)
        finally:
            if self._waiting and self._waiting[0] is keys:  # The session could not be opened.
                self._waiting = None


class PostgresCluster(Cluster):
    longest_sleep = 6.0

    def __init__(self, database: Database, shards: Sequence[int], outages: Outages) -> None:
        super().__init__(outages)
        self._db, self._shards = database, shards
        self._session_lock = asyncio.Lock()
        self._session: Session | None = None
        self._identity: str | None = None
        self._shard_locks: set[tuple[int, int]] = set()  # The current session holds these.
        self._checks_without_shards = 0
        self._is_alone, self._joins, self._others = False, 0, 0
        # Each maps a subject's id to the function that wakes its publisher.
        self._awaited_claims: dict[int, Callable[[int], None]] = {}
        self._held_claims: dict[int, Callable[[int], None]] = {}
        self._taking = _LockBatcher(self._in_session, _TAKE)
        self._releasing = _LockBatcher(self._in_session, _RELEASE)

    async def join(self) -> None:
        """Take this process's shards, or refuse to start beside one that has them.

        After a refusal it holds none of them, and may be called again.
        """
        await self._settle_shard_locks()
        if taken := self._held_elsewhere():
            async with self._in_session() as session:
                await self._match_shard_locks(session, set())
            raise InUseError(
                f"Another Birdtable is serving shard {taken[0]} from this database: stop it, "
                "or give each process its own BIRDTABLE_SHARDS."
            )

    def _held_elsewhere(self) -> list[int]:
        return [shard for shard in self._shards if (_OWNS_SHARD, shard) not in self._shard_locks]

    async def close(self) -> None:
        if self._session:
            await self._session.close()

    @asynccontextmanager
    async def _in_session(self) -> AsyncIterator["Session"]:
        async with self._session_lock:
            with self._db.failures():
                try:
                    session = self._session
                    yield session if session and not session.closed else await self._connect()
                except Exception:
                    await self.close()  # This frees any lock that failed to be released.
                    raise

    async def _fetch_value(self, query: str, *values: Any) -> Any:
        async with self._in_session() as session:
            return await session.fetch_value(query, *values)

    async def _connect(self) -> "Session":
        await self.close()
        self._shard_locks.clear()
        self._held_claims.clear()
        self.person_changed.emit(None)
        self._session = session = await self._db.session(self._on_notification)
        # It writes only turns at the global limit, which are not worth waiting for the disk.
        await session.fetch_value("SET synchronous_commit = off")
        for channel in (_RELEASED, _CHANGED, _JOINED, _PERSON):
            await session.fetch_value(f"LISTEN {channel}")
        if self._identity:
            # The server may not have noticed the loss, and would keep that session's locks.
            await session.fetch_value(_END_SESSION, self._identity)
            log.warning("reconnected to PostgreSQL")
        self._identity = await session.fetch_value(_WHO_AM_I)
        await self._match_shard_locks(session, self._needed_locks())
        await session.fetch_value(f"NOTIFY {_JOINED}")
        return session

    def _needed_locks(self) -> set[tuple[int, int]]:
        owned = {(_OWNS_SHARD, shard) for shard in self._shards}
        return owned | {(_IS_PRESENT, 0)} | {(_SHARD_IS_UP, shard) for shard in self._mine_up}

    async def _match_shard_locks(self, session: "Session", needed: set[tuple[int, int]]) -> None:
        def call(function: str, lock: tuple[int, int]) -> Awaitable[Any]:
            mode = "" if lock[0] == _OWNS_SHARD else "_shared"
            return session.fetch_value(f"SELECT {function}{mode}(%s, %s)", *lock)

        for lock in self._shard_locks - needed:
            await call("pg_advisory_unlock", lock)
            self._shard_locks.discard(lock)
        for lock in sorted(needed - self._shard_locks):
            if await call("pg_try_advisory_lock", lock):
                self._shard_locks.add(lock)

    async def _settle_shard_locks(self) -> None:
        """A lock that is refused now is asked for again at every look around."""
        async with self._in_session() as session:
            await self._match_shard_locks(session, self._needed_locks())

    def _on_notification(self, channel: str, payload: str) -> None:
        if channel == _JOINED:
            self._is_alone, self._joins = False, self._joins + 1
            self.person_changed.emit(None)  # It may have failed to announce something.
            return
        if channel == _PERSON:
            self.person_changed.emit(int(payload))
            return
        subject_id = int(payload)
        if channel == _RELEASED:
            wake = self._awaited_claims.pop(subject_id, None)
        else:
            wake = self._held_claims.get(subject_id)
        if wake:
            wake(subject_id)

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
        self._checks_without_shards = (
            self._checks_without_shards + 1 if self._held_elsewhere() else 0
        )
        if self._checks_without_shards == _CHECKS_BEFORE_WARNING:
            log.warning(
                "another Birdtable has shards %s: stop one of the two", self._held_elsewhere()
            )
        joins, locks = self._joins, await self._fetch_value(_OTHERS_LOCKS)
        self._is_alone = not locks and joins == self._joins
        others = sum(kind == _IS_PRESENT for kind, _ in locks)
        if others < self._others:  # One may have died between a change and its announcement.
            self.person_changed.emit(None)
        self._others = others
        self._others_up = {shard for kind, shard in locks if kind == _SHARD_IS_UP}
        self._note_outages()
        # A holder that died sent no notification.
        wanted, self._awaited_claims = self._awaited_claims, {}
        for subject_id, wake in wanted.items():
            wake(subject_id)

    async def announce(self, user_ids: Collection[int]) -> None:
        await super().announce(user_ids)
        if user_ids:
            with suppress(StorageError):  # When it reconnects, the others drop all they have.
                await self._fetch_value(_ANNOUNCE, list(user_ids))

    @property
    def hears_announcements(self) -> bool:
        return self._session is not None and not self._session.closed

    async def ping(self) -> None:
        await self._fetch_value("SELECT 1")

    async def reserve_calls(self, count: int, gap: float) -> float | None:
        with suppress(StorageError):  # The process then keeps to the limit by itself.
            if not self._is_alone:
                return float(await self._fetch_value(_RESERVE_CALLS, count * gap))
        return None

    def still_publishes(self, subject_id: int) -> bool:
        return self.hears_announcements and subject_id in self._held_claims

    @asynccontextmanager
    async def claim(self, work_id: int) -> AsyncIterator[bool]:
        key = -work_id  # The positive key is for publishing.
        if key not in await self._taking.submit(key):
            yield False
            return
        try:
            yield True
        finally:
            await self._releasing.submit(key)

    @asynccontextmanager
    async def claim_publishing(
        self, subject_id: int, wake: Callable[[int], None]
    ) -> AsyncIterator[bool]:
        # This comes before the attempt, or the holder's notification could be missed.
        self._awaited_claims[subject_id] = wake
        if subject_id not in await self._taking.submit(subject_id):
            await self._fetch_value("SELECT pg_notify(%s, %s)", _CHANGED, str(subject_id))
            yield False
            return
        self._awaited_claims.pop(subject_id, None)
        self._held_claims[subject_id] = wake
        try:
            yield True
        finally:
            self._held_claims.pop(subject_id, None)
            await self._releasing.submit(subject_id)
