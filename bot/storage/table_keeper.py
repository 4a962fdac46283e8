"""Loading and storing one table. Every change is a compare-and-swap on the table's version."""

from collections import OrderedDict
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import replace
from typing import Any

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.storage import rows
from bot.storage.database import Database
from bot.storage.jobs import JobStore
from bot.storage.schema import seats, tables
from bot.tables.model import Table
from bot.tables.posts import Posts
from games.base import AnyGame

_REMEMBERED = 2500
# The process that makes a change publishes it at once. Any process will after this long.
_PUBLISH_BACKSTOP = 15.0

_THIS = tables.c.id == sa.bindparam("table_id")
_SAME_VERSION = tables.c.version == sa.bindparam("seen")
_LOAD = sa.select(*tables.c[rows.Stored._fields]).where(_THIS)
_SWAP = sa.update(tables).where(_THIS, _SAME_VERSION)
_SAVE = sa.update(tables).where(_THIS)
_RETRY_AT = (_SAME_VERSION, sa.cast(sa.bindparam("retry_at"), sa.Double))
_SAVE_POSTS = _SAVE.values(publish_at=sa.case(_RETRY_AT, else_=tables.c.publish_at))

_DISCORD_EPOCH_MS = 1_420_070_400_000

# Within the transaction that ends a game. It comes back with its rating changes.
StoreResult = Callable[[AsyncConnection, Table], Awaitable[Table]]


class TableKeeper:
    def __init__(
        self,
        database: Database,
        games: Mapping[str, AnyGame],
        store_result: StoreResult,
        process: int,
        now: Callable[[], float],
    ) -> None:
        self._db, self._games, self._store_result, self._now = database, games, store_result, now
        self._jobs, self._process, self._last_id = JobStore(database), process, 0
        # With SQLite no other process writes, so this is trusted without reading the row.
        self._recent: OrderedDict[int, tuple[Table, Posts]] = OrderedDict()
        self.on_evict: Callable[[int], None] = lambda table_id: None

    async def new_id(self) -> int:
        """Shaped like Discord's, as older tables' are: the time, and then the process."""
        if not self._last_id:
            greatest = await self._db.scalar(sa.select(sa.func.max(tables.c.id)))
            self._last_id = max(self._last_id, greatest or 0)
        # Never below the last, though the clock may stand still or be put back.
        moment = max(int(self._now() * 1000) - _DISCORD_EPOCH_MS, (self._last_id >> 22) + 1)
        self._last_id = moment << 22 | self._process
        return self._last_id

    async def load(self, table_id: int, fresh: bool = True) -> Table | None:
        stored = await self.load_with_posts(table_id, fresh)
        return stored[0] if stored else None

    async def load_with_posts(
        self, table_id: int, fresh: bool = True
    ) -> tuple[Table, Posts] | None:
        """Unless `fresh`, it may lack what other processes did since this one last read it."""
        known = self._recent.get(table_id)
        if known and not (fresh and self._db.is_postgres):
            return known
        found = await self._db.read(_LOAD, {"table_id": table_id}, in_order=True)
        if (row := next(map(rows.Stored._make, found), None)) is None:
            self.evict(table_id)
            return None
        table, posts = rows.read_row(row, self._games, known[0] if known else None)
        if table.is_open or row.publish_at is not None:
            latest = self._recent.get(table_id)
            overtaken = latest and known and latest[1] is not known[1]  # by a save, perhaps
            self._remember(table, latest[1] if latest and overtaken else posts)
        else:
            self.evict(table_id)
        return table, posts

    def remembered(self, table_id: int) -> Table | None:
        known = self._recent.get(table_id)
        return known[0] if known else None

    def _remember(self, table: Table, posts: Posts) -> None:
        if (known := self.remembered(table.id)) and known.version > table.version:
            return  # on PostgreSQL, a read can be overtaken
        self._recent[table.id] = table, posts
        self._recent.move_to_end(table.id)
        if len(self._recent) > _REMEMBERED:
            self._recent.popitem(last=False)

    def _changed_row(self, table: Table) -> dict[str, Any]:
        return {**rows.table_row(table), "publish_at": self._now() + _PUBLISH_BACKSTOP}

    async def insert(self, table: Table, rematch_of: Table | None = None) -> bool:
        """False if the channel has an open table, or `rematch_of` changed meanwhile."""
        fixed = {"id": table.id, "guild_id": table.guild_id, "channel_id": table.channel_id}
        row = {**fixed, **self._changed_row(table), **rows.status_row(table), "posts": "{}"}
        async with self._db.transaction() as connection:
            inserting = self._db.insert(tables).values(row).on_conflict_do_nothing()
            if not (await connection.execute(inserting)).rowcount:
                return False
            if rematch_of and not await self._swap_in(connection, rematch_of, rematch_of):
                await connection.execute(sa.delete(tables).where(tables.c.id == table.id))
                return False
            await connection.execute(sa.insert(seats), rows.seat_rows(table))
        if rematch_of:
            self.evict(rematch_of.id)
        self._remember(table, Posts())
        return True

    async def swap(self, before: Table, after: Table) -> Table | None:
        """Store `after` if `before` still stands, with its result if it has just ended."""
        stored: Table | None = replace(after, version=before.version + 1)
        try:
            if after.status == before.status and rows.seat_rows(after) == rows.seat_rows(before):
                row = self._changed_row(stored or after)
                where = {"table_id": after.id, "seen": before.version}
                if not await self._db.write(_SWAP, {**row, **where}):
                    stored = None
            else:
                async with self._db.transaction() as connection:
                    stored = await self._swap_in(connection, before, after)
        except BaseException:
            self.evict(after.id)  # a cancelled statement may still have run
            raise
        if stored is None:
            self.evict(after.id)
        elif known := self._recent.get(after.id):
            self._remember(stored, known[1])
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
        if seated := rows.seat_rows(after):
            await connection.execute(sa.insert(seats), seated)
        if before.status == "playing" and not after.is_open:
            after = await self._store_result(connection, after)
            await connection.execute(_SAVE, {**rows.table_row(after), "table_id": after.id})
        if after.sets_off and before.is_open and not after.is_open:
            await connection.execute(self._jobs.request(after.sets_off, self._now()))
        return after

    async def save_posts(
        self, table: Table, posts: Posts, *, resting: bool, retry_at: float | None
    ) -> None:
        """Store posts. If `resting`, they show `table`, bar any to retry at `retry_at`."""
        shown = {"seen": table.version if resting else -1, "retry_at": retry_at}
        row = {"table_id": table.id, "posts": rows.posts_json(posts), **shown}
        await self._db.write(_SAVE_POSTS, row, flush=False)
        if resting and not table.is_open:
            self.evict(table.id)
        elif known := self._recent.get(table.id):
            self._recent[table.id] = known[0], posts

    def evict(self, table_id: int) -> None:
        """For after any write to its row that does not go through here."""
        self._recent.pop(table_id, None)
        self.on_evict(table_id)

    async def postpone(self, table_id: int, until: float) -> None:
        await self._db.write(_SAVE, {"table_id": table_id, "due_at": until, "publish_at": None})

    async def set_aside(self, table_id: int) -> None:
        """Free a damaged table's channel and seats, keeping its row for the operator."""
        idle = dict.fromkeys(("open_channel_id", "due_at", "publish_at"))
        row = {"table_id": table_id, "status": "unreadable", "closed_at": self._now(), **idle}
        async with self._db.transaction() as connection:
            await connection.execute(_SAVE, row)
            await connection.execute(
                sa.update(seats).where(seats.c.table_id == table_id).values(active=False)
            )
