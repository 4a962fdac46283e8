"""Loading, finding and storing tables. Every change is a compare-and-swap on the version."""

from collections.abc import Awaitable, Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from math import inf
from typing import Any

import sqlalchemy as sa
from cachetools import LRUCache
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.errors import UnreadableTableError
from bot.publishing.posts import TABLE, MessageStates
from bot.publishing.store import PUBLISH_BACKSTOP, SubjectStore
from bot.storage.cache import PersonCache
from bot.storage.cluster import Cluster
from bot.storage.database import Database
from bot.storage.jobs import JobQueue
from bot.storage.schema import seats, tables
from bot.tables import rows
from bot.tables.model import Table
from bot.tables.parts import Venue
from games.registry import GAMES

_REMEMBERED = 2500

_THIS = tables.c.id == sa.bindparam("table_id")
_LOAD = sa.select(*tables.c["id", "version", "details", "record", "posts", "publish_at"]).where(
    _THIS
)
_SAVE = sa.update(tables).where(_THIS)
_SWAP = _SAVE.where(tables.c.version == sa.bindparam("seen"))
_SEATED = (
    sa.select(seats.c.table_id)
    .where(seats.c.user_id == sa.bindparam("user_id"), seats.c.active == sa.true())
    .order_by(seats.c.table_id)
)

_DISCORD_EPOCH_MS = 1_420_070_400_000

# This runs within the transaction that ends a game, and may add to the table what it stored.
StoreResult = Callable[[AsyncConnection, Table], Awaitable[Table]]
# This runs within any transaction that changes who is playing, with the table before and after.
# It may refuse the change. It returns whether it has left work for the timer.
WatchSeats = Callable[[AsyncConnection, Table | None, Table], Awaitable[bool]]


class TableStore(SubjectStore[Table]):
    def __init__(
        self,
        database: Database,
        cluster: Cluster,
        policies: rows.Policies,
        store_results: Sequence[StoreResult],
        watch_seats: WatchSeats,
        jobs: JobQueue,
        process: int,
        now: Callable[[], float],
    ) -> None:
        super().__init__(database, tables)
        self._policies, self._store_results, self._jobs = policies, store_results, jobs
        self._watch_seats = watch_seats
        self._process, self._last_id, self._now = process, 0, now
        # With SQLite no other process writes, so this is trusted without reading the row.
        self._recent = LRUCache[int, tuple[Table, MessageStates]](_REMEMBERED)
        self._cluster, self._tables_of = cluster, PersonCache(cluster, self._seated_ids)

    async def new_id(self) -> int:
        """Return an id shaped like Discord's: the time, and then the process."""
        if not self._last_id:
            greatest = await self._db.scalar(sa.select(sa.func.max(tables.c.id)))
            self._last_id = max(self._last_id, greatest or 0)
        # It is never below the last, though the clock may stand still or be put back.
        moment = max(int(self._now() * 1000) - _DISCORD_EPOCH_MS, (self._last_id >> 22) + 1)
        self._last_id = moment << 22 | self._process
        return self._last_id

    async def load(self, table_id: int, fresh: bool = True) -> Table | None:
        stored = await self.load_with_posts(table_id, fresh)
        return stored[0] if stored else None

    async def load_with_posts(
        self, table_id: int, fresh: bool = True
    ) -> tuple[Table, MessageStates] | None:
        known = self._recent.get(table_id)
        if known and not (fresh and self._db.is_postgres):
            return known
        found = await self._db.read(_LOAD, {"table_id": table_id}, in_order=True)
        if (row := next(iter(found), None)) is None:
            self.evict(table_id)
            return None
        table, posts = rows.read_row(row, self._policies, known[0] if known else None)
        latest = self._recent.get(table_id)
        # A closed table is never taken back in, since no save may be coming to drop it again.
        if table.is_open or (latest and row.publish_at is not None):
            # A save of its posts may have overtaken this read.
            overtaken = latest and known and latest[1] is not known[1]
            self._remember(table, latest[1] if latest and overtaken else posts)
        else:
            self.evict(table_id)
        return table, posts

    def remembered(self, table_id: int) -> Table | None:
        known = self._recent.get(table_id)
        return known[0] if known else None

    def _remember(self, table: Table, posts: MessageStates) -> None:
        if (known := self.remembered(table.id)) and known.version > table.version:
            return  # On PostgreSQL, a change can overtake a read.
        self._recent[table.id] = table, posts

    def _changed_row(self, table: Table) -> dict[str, Any]:
        return {**rows.table_row(table), "publish_at": self._now() + PUBLISH_BACKSTOP}

    async def insert(self, table: Table, rematch_of: Table | None = None) -> bool:
        """Return False if the channel has an open table, or `rematch_of` changed meanwhile."""
        fixed = {"id": table.id, "guild_id": table.guild_id, "channel_id": table.channel_id}
        row = {**fixed, **self._changed_row(table), **rows.status_row(table), "posts": "{}"}
        async with self._db.transaction() as connection:
            inserting = self._db.insert(tables).values(row).on_conflict_do_nothing()
            if not (await connection.execute(inserting)).rowcount:
                return False
            if rematch_of and not await self._swap_in(connection, rematch_of, rematch_of):
                await connection.execute(sa.delete(tables).where(tables.c.id == table.id))
                return False
            await self._insert_seats(connection, table)
            left_work = await self._watch_seats(connection, None, table)
        await self._cluster.announce(table.user_ids)
        if left_work:
            self._jobs.requested.emit(self._now())
        if rematch_of:
            self.evict(rematch_of.id)
            self.changed.emit(rematch_of)
        self._remember(table, MessageStates())
        self.changed.emit(table)
        return True

    async def swap(self, before: Table, after: Table) -> Table | None:
        """Store `after` if `before` still stands, with its result if it has just ended."""
        try:
            same_columns = (after.status, after.venue) == (before.status, before.venue)
            if same_columns and rows.seat_rows(after) == rows.seat_rows(before):
                after = replace(after, version=before.version + 1)
                row = self._changed_row(after) | {"table_id": after.id, "seen": before.version}
                stored = after if await self._db.write(_SWAP, row) else None
            else:
                async with self._db.transaction() as connection:
                    stored = await self._swap_in(connection, before, after)
                    left_work = stored and await self._watch_seats(connection, before, stored)
                await self._cluster.announce({*before.user_ids, *after.user_ids})
                if left_work:
                    self._jobs.requested.emit(self._now())
        except BaseException:
            self.evict(after.id)  # A cancelled statement may still have run.
            raise
        if stored is None:
            self.evict(after.id)
            return None
        if known := self._recent.get(after.id):
            self._remember(stored, known[1])
        self.changed.emit(stored)
        return stored

    async def _swap_in(
        self, connection: AsyncConnection, before: Table, after: Table
    ) -> Table | None:
        where = {"table_id": after.id, "seen": before.version}
        after = replace(after, version=before.version + 1)
        row = {**self._changed_row(after), **rows.status_row(after)}
        if not (await connection.execute(_SWAP, {**row, **where})).rowcount:
            return None
        await connection.execute(sa.delete(seats).where(seats.c.table_id == after.id))
        await self._insert_seats(connection, after)
        if before.status == "playing" and not after.is_open:
            for store_result in self._store_results:
                after = await store_result(connection, after)
            await connection.execute(_SAVE, {**rows.table_row(after), "table_id": after.id})
        if (job := after.policy.on_end_job) and before.is_open and not after.is_open:
            await connection.execute(self._jobs.requesting(job, self._now()))
        return after

    async def _insert_seats(self, connection: AsyncConnection, table: Table) -> None:
        if seated := rows.seat_rows(table):
            await connection.execute(sa.insert(seats), seated)

    async def save_posts(
        self, table: Table, posts: MessageStates, *, level: bool, retry_at: float | None
    ) -> None:
        await super().save_posts(table, posts, level=level, retry_at=retry_at)
        if level and not table.is_open:
            self.evict(table.id)
        elif known := self._recent.get(table.id):
            self._recent[table.id] = known[0], posts

    def evict(self, table_id: int) -> None:
        """Call this after any write to its row that does not go through this class."""
        self._recent.pop(table_id, None)
        self.evicted.emit(table_id)

    async def postpone(self, table_id: int, until: float) -> None:
        await self._db.write(_SAVE, {"table_id": table_id, "due_at": until})

    async def set_aside(self, table_id: int) -> None:
        """Free a damaged table's channel and seats, keeping its row for the operator."""
        idle = dict.fromkeys(("open_channel_id", "due_at", "publish_at"))
        row = {"table_id": table_id, "status": "unreadable", "closed_at": self._now(), **idle}
        async with self._db.transaction() as connection:
            await connection.execute(_SAVE, row)
            await connection.execute(
                sa.update(seats).where(seats.c.table_id == table_id).values(active=False)
            )

    async def _readable(self, table_ids: Iterable[int]) -> list[Table]:
        found = []
        for table_id in table_ids:
            with suppress(UnreadableTableError):
                found.append(await self.load(table_id))
        return [table for table in found if table]

    async def is_shown(self, table_id: int) -> bool:
        """Whether it still has a public message to keep up to date."""
        stored = await self.load_with_posts(table_id)
        if stored is None or TABLE not in stored[1]:
            return False
        return stored[0].venue.has_channel and stored[0].result.ending != "gone"

    async def _ids_in(self, channel_id: int) -> list[int]:
        return await self._ids(sa.select(tables.c.id).where(tables.c.open_channel_id == channel_id))

    async def open_in(self, channel_id: int) -> Table | None:
        ids = await self._ids_in(channel_id)
        return await self.load(ids[0]) if ids else None

    async def readable_in(self, channel_id: int) -> Table | None:
        found = await self._readable(await self._ids_in(channel_id))
        return found[0] if found else None

    async def open_in_guild(self, guild_id: int) -> list[Table]:
        ids = await self._ids(sa.select(tables.c.id).where(_open_in_guild(guild_id)))
        return await self._readable(ids)

    async def count_in_guild(self, guild_id: int) -> int:
        return int(
            await self._db.scalar(sa.select(sa.func.count()).where(_open_in_guild(guild_id)))
        )

    async def seated(self, user_id: int) -> list[Table]:
        """The open tables where this person has a seat, oldest first."""
        return await self._readable(await self._seated_ids(user_id))

    async def _seated_ids(self, user_id: int) -> list[int]:
        return [table_id for (table_id,) in await self._db.read(_SEATED, {"user_id": user_id})]

    async def is_awaited_elsewhere(self, user_id: int, table_id: int) -> bool:
        """Whether it is their turn at another table. Every turn asks, so it seldom queries."""
        others = [each for each in await self._tables_of.get(user_id) if each != table_id]
        return any(table.waits_for(user_id) for table in await self._readable(others))

    async def waiting_for(self, user_id: int) -> list[Table]:
        """Return the tables at which it is this person's turn, the most pressing first."""
        waiting = [table for table in await self.seated(user_id) if table.waits_for(user_id)]
        return sorted(waiting, key=lambda table: table.clock.deadline or inf)

    async def count_seated(self, user_id: int) -> int:
        return len(await self._seated_ids(user_id))

    async def offering_rematch(self, user_id: int) -> list[int]:
        """Their finished games with an offer open, which is all that makes one due."""
        query = sa.select(tables.c.id).join(seats)
        return await self._ids(query.where(_finished_by(user_id), tables.c.due_at + 0 > 0))

    async def last_finished(self, user_id: int, venue: Venue) -> Table | None:
        """Their last finished game in this channel, or else this server. In a DM, anywhere.

        A private table is found from everywhere. A sealed one comes only if there is no other.
        """
        query = sa.select(tables.c.id).join(seats).limit(2 * len(GAMES) + 1)
        query = query.where(_finished_by(user_id))
        here, private = tables.c.channel_id == venue.channel_id, tables.c.channel_id < 0
        if venue.guild_id is not None:
            # The sum keeps the planner on the person's few tables, not the server's many.
            query = query.where((tables.c.guild_id + 0 == venue.guild_id) | private)
        elif venue.is_shared:
            query = query.where(here | private)
        if venue.is_shared:
            query = query.order_by(here.desc())
        table = None
        for found in await self._ids(query.order_by(tables.c.closed_at.desc(), tables.c.id.desc())):
            table = await self.load(found)
            if table and self._now() >= table.policy.sealed_until(()):
                break
        return table

    async def due(self, now: float, horizon: float, limit: int) -> list[int]:
        return await self._due(tables.c.due_at, now, horizon, limit)

    async def next_due(self, now: float) -> float:
        return await self._next(tables.c.due_at, now)


def opened_at(table_id: int) -> float:
    return ((table_id >> 22) + _DISCORD_EPOCH_MS) / 1000


def _open_in_guild(guild_id: int) -> sa.ColumnElement[bool]:
    return sa.and_(tables.c.guild_id == guild_id, tables.c.open_channel_id.is_not(None))


def _finished_by(user_id: int) -> sa.ColumnElement[bool]:
    return sa.and_(seats.c.user_id == user_id, seats.c.seated, tables.c.status == "finished")
