"""Deleting what is no longer needed, and forgetting people who ask."""

import logging
import secrets
from collections.abc import Callable

import sqlalchemy as sa

from bot.errors import UnreadableTableError
from bot.publishing.publisher import Publisher
from bot.settings import Settings
from bot.storage import rows
from bot.storage.database import Database
from bot.storage.schema import guilds, people, ratings, results, seats, tables
from bot.storage.tables import TableStore
from bot.table_service import TableService
from bot.tables import presence
from bot.tables.clock import DAY
from bot.tables.posts import Post, dm_slot, panel_slot, reminder_slot

log = logging.getLogger(__name__)

_BATCH = 200  # rows a statement, so that moves are stored in between


class Eraser:
    def __init__(
        self,
        database: Database,
        store: TableStore,
        service: TableService,
        publisher: Publisher,
        settings: Settings,
        now: Callable[[], float],
    ) -> None:
        self._db, self._store, self._service = database, store, service
        self._publisher, self._settings, self._now = publisher, settings, now

    async def prune(self) -> None:
        old = self._now() - self._settings.keep_games_days * DAY
        pruned = await self._delete(tables.c.id, tables.c.closed_at < old)
        departed = guilds.c.left_at < self._now() - self._settings.keep_servers_days * DAY
        for (guild_id,) in await self._db.read(sa.select(guilds.c.id).where(departed)):
            pruned += await self._delete(tables.c.id, tables.c.guild_id == guild_id)
            await self._delete(results.c.id, results.c.guild_id == guild_id)
            await self._db.write(sa.delete(ratings).where(ratings.c.guild_id == guild_id))
            await self._db.write(sa.delete(guilds).where(guilds.c.id == guild_id))
        traces = (sa.exists().where(t.c.user_id == people.c.user_id) for t in (seats, results))
        await self._delete(people.c.user_id, sa.and_(people.c.seen_at < old, ~sa.or_(*traces)))
        if pruned:
            log.info("pruned %d old tables", pruned)

    async def _delete(self, key: sa.Column[int], where: sa.ColumnElement[bool]) -> int:
        deleted = 0
        while found := await self._db.read(sa.select(key).where(where).limit(_BATCH)):
            ids = [row[0] for row in found]
            deleted += await self._db.write(sa.delete(key.table).where(key.in_(ids)))
            for table_id in ids if key.table is tables else ():
                self._store.evict(table_id)
        return deleted

    async def forget(self, user_id: int) -> None:
        """Safe to run again if it is interrupted."""
        theirs = sa.select(seats.c.table_id).where(seats.c.user_id == user_id)
        for (table_id,) in await self._db.read(theirs):
            await self._forget_at(table_id, user_id)
        # Their results stay under an id that is nobody's, so others' ratings still add up.
        alias = -1 - secrets.randbits(62)
        async with self._db.transaction() as connection:
            in_dms = sa.and_(results.c.user_id == user_id, results.c.guild_id.is_(None))
            await connection.execute(sa.delete(results).where(in_dms))
            for kept in (results, ratings):
                update = sa.update(kept).where(kept.c.user_id == user_id)
                await connection.execute(update.values(user_id=alias))
            await connection.execute(sa.delete(people).where(people.c.user_id == user_id))
        if not self._db.is_postgres:  # the log still holds the rows as they were
            await self._db.write(sa.text("PRAGMA wal_checkpoint(TRUNCATE)"))

    async def _forget_at(self, table_id: int, user_id: int) -> None:
        this = tables.c.id == table_id
        try:
            table = await self._store.load(table_id)
        except UnreadableTableError:
            table = None
        if table is None or table.guild_id is None:
            await self._delete(tables.c.id, this)
            return
        if not table.is_open:
            # With no posts it is not shown again: an old game must not resurface in its channel.
            await self._db.write(sa.update(tables).where(this).values(posts=rows.posts_json({})))
            self._store.evict(table_id)
        await self._service.change(table_id, lambda t, now: presence.forget(t, user_id, now))
        seat = table.seat_of(user_id)
        if table.status == "playing" and seat is not None:
            for slot in (dm_slot, panel_slot, reminder_slot):
                self._publisher.amend(table_id, slot(seat), lambda _: Post())
