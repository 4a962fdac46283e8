"""Finding stored tables: by place, by player, and by when they are due."""

from collections.abc import Iterable
from contextlib import suppress
from math import inf

import sqlalchemy as sa

from bot.errors import UnreadableTableError
from bot.storage.schema import jobs, seats, tables
from bot.storage.table_keeper import TableKeeper
from bot.tables.model import Table
from bot.tables.posts import TABLE
from bot.tables.venue import Venue

_BACKSTOP_SLACK = 5.0
_SEATED = (
    sa.select(seats.c.table_id)
    .where(seats.c.user_id == sa.bindparam("user_id"), seats.c.active == sa.true())
    .order_by(seats.c.table_id)
)


class TableStore(TableKeeper):
    async def _ids(self, query: sa.Executable) -> list[int]:
        return [row[0] for row in await self._db.read(query)]

    async def _readable(self, table_ids: Iterable[int]) -> list[Table]:
        found = []
        for table_id in table_ids:
            with suppress(UnreadableTableError):
                found.append(await self.load(table_id))
        return [table for table in found if table]

    async def is_shown(self, table_id: int) -> bool:
        """Whether it still has a public message to keep up to date."""
        stored = await self.load_with_posts(table_id)
        return stored is not None and TABLE in stored[1] and stored[0].ending != "gone"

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

    async def seated(self, user_id: int, but: int = 0) -> list[Table]:
        """The open tables where this person has a seat, oldest first."""
        found = await self._db.read(_SEATED, {"user_id": user_id})
        return await self._readable(table_id for (table_id,) in found if table_id != but)

    async def count_seated(self, user_id: int) -> int:
        return len(await self._db.read(_SEATED, {"user_id": user_id}))

    async def offering_rematch(self, user_id: int) -> list[int]:
        """Their finished games with an offer open, which is all that makes one due."""
        query = sa.select(tables.c.id).join(seats)
        return await self._ids(query.where(_finished_by(user_id), tables.c.due_at + 0 > 0))

    async def last_finished(self, user_id: int, venue: Venue) -> Table | None:
        """Their last finished game in this channel, or else this server. In a DM, anywhere.

        A private table is found from everywhere. A sealed one comes only if there is no other.
        """
        query = sa.select(tables.c.id).join(seats).limit(2 * len(self._games) + 1)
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
            if table and not table.is_sealed(self._now()):
                break
        return table

    async def due(self, now: float, horizon: float, limit: int) -> list[int]:
        return await self._before(tables.c.due_at, now, horizon, limit)

    async def behind(self, now: float, horizon: float, limit: int) -> list[int]:
        return await self._before(tables.c.publish_at, now, horizon, limit)

    async def _before(
        self, when: sa.Column[float], now: float, horizon: float, limit: int
    ) -> list[int]:
        """Up to `limit` already past, newest first so no backlog delays them; and all to come."""
        ids = sa.select(tables.c.id)
        past = await self._ids(ids.where(when <= now).order_by(when.desc()).limit(limit))
        if horizon > now:
            return past + await self._ids(ids.where(when > now, when <= horizon))
        return past

    async def next_due(self, now: float) -> float:
        firsts = (
            sa.select(sa.func.min(when)).where(when > now).scalar_subquery()
            for when in (tables.c.due_at, jobs.c.due_at, tables.c.publish_at)
        )
        ((due_at, job_at, publish_at),) = await self._db.read(sa.select(*firsts))
        # Under load a backstop is always about to pass, and none of them is urgent.
        return min(due_at or inf, job_at or inf, max(publish_at or inf, now + _BACKSTOP_SLACK))


def _open_in_guild(guild_id: int) -> sa.ColumnElement[bool]:
    return sa.and_(tables.c.guild_id == guild_id, tables.c.open_channel_id.is_not(None))


def _finished_by(user_id: int) -> sa.ColumnElement[bool]:
    return sa.and_(seats.c.user_id == user_id, seats.c.seated, tables.c.status == "finished")
