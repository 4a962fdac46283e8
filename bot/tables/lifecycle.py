"""What the lifecycle's events do to tables."""

import logging
import secrets
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

import sqlalchemy as sa

from bot.errors import DamagedTableError, UnreadableTableError
from bot.lifecycle import Lifecycle, delete_in_batches
from bot.publishing.posts import MessageStates
from bot.publishing.store import posts_json
from bot.storage.database import Database
from bot.storage.schema import seats, tables
from bot.tables import clock, presence
from bot.tables.model import Table
from bot.tables.service import TableService
from bot.tables.store import TableStore

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class TablesLifecycle(Lifecycle):
    database: Database
    store: TableStore
    service: TableService

    async def alias_for(self, user_id: int) -> int:
        """Return a new alias, or the one that an interrupted erasure left in their games."""
        games = await self._games_of(user_id)
        earlier = (s.alias for t in games for s in t.seats if s.user_id == user_id and s.alias)
        return next(earlier, -1 - secrets.randbits(62))

    async def withdraw_person(self, user_id: int, alias: int) -> None:
        for table in await self._games_of(user_id):
            if not table.venue.is_personal:
                await self.service.change(
                    table.id, lambda t, now: presence.leave_as(t, user_id, alias, now)
                )

    async def forget_person(self, user_id: int, alias: int) -> None:
        # A rematch may seat them meanwhile, so this looks until it finds nothing.
        while found := await self.database.read(_tables_naming(user_id)):
            for (table_id,) in found:
                await self._forget_at(table_id, user_id, alias)

    async def person_barred(self, guild_id: int, user_id: int) -> None:
        seated = [table.id for table in await self.store.seated(user_id)]
        for table_id in (*seated, *await self.store.offering_rematch(user_id)):
            with suppress(UnreadableTableError):
                if (await self.service.get(table_id)).guild_id == guild_id:
                    await self.service.change(
                        table_id, lambda t, now: presence.turn_away(t, user_id, now)
                    )

    async def bot_removed(self, guild_id: int) -> None:
        for table in await self.store.open_in_guild(guild_id):
            if table.venue.bot_can_post:  # Any other table never needed the bot to be a member.
                await self.service.change(table.id, presence.bot_removed)

    async def backup_restored(self) -> None:
        is_open = tables.c.open_channel_id.is_not(None)
        found = await self.database.read(sa.select(tables.c.id).where(is_open))
        for (table_id,) in found:
            with suppress(UnreadableTableError):
                await self.service.change(table_id, clock.restored)
        log.info("the database is a restored backup: %d open tables will be redrawn", len(found))

    async def outage_ended(self) -> None:
        """The timer makes up the lost time whenever it looks at a clock."""

    async def prune(self, ended_before: float, departed: Sequence[int]) -> None:
        pruned = await self._delete(tables.c.closed_at < ended_before)
        # Guests can be playing in a server that the bot has left.
        left_behind = tables.c.guild_id.in_(departed) & tables.c.closed_at.is_not(None)
        if pruned := pruned + await self._delete(left_behind):
            log.info("pruned %d old tables", pruned)

    async def _games_of(self, user_id: int) -> list[Table]:
        games: list[Table] = []
        playing = _tables_naming(user_id).join(tables).filter_by(status="playing")
        for (table_id,) in await self.database.read(playing):
            with suppress(DamagedTableError):
                games += filter(None, [await self.store.load(table_id)])
        return games

    async def _forget_at(self, table_id: int, user_id: int, alias: int) -> None:
        this = tables.c.id == table_id
        try:
            table = await self.store.load(table_id)
        except DamagedTableError:
            table = None
        if table is None or table.venue.is_personal:
            await self._delete(this)
            return
        if not table.is_recent(self.service.now()):
            # With no messages noted it is not shown again. One that still owes a message, or has an
            # offer open, is kept up to date like an open table.
            at_rest = this & tables.c.publish_at.is_(None) & tables.c.due_at.is_(None)
            no_posts = posts_json(MessageStates())
            await self.database.write(sa.update(tables).where(at_rest).values(posts=no_posts))
            self.store.evict(table_id)
        # The publisher keeps no post for someone who has no seat, even one that is still in flight.
        await self.service.change(table_id, lambda t, now: presence.forget(t, user_id, alias, now))

    async def _delete(self, where: sa.ColumnElement[bool]) -> int:
        deleted = await delete_in_batches(self.database, tables.c.id, where)
        for table_id in deleted:
            self.store.evict(table_id)
        return len(deleted)


def _tables_naming(user_id: int) -> sa.Select[int]:
    return sa.select(seats.c.table_id).where(seats.c.user_id == user_id)
