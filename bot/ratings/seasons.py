"""Ending a server's season, by hand or by the calendar."""

from collections.abc import Callable
from datetime import UTC, datetime
from typing import NamedTuple

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.servers.store import GuildStore, SeasonLength, SeasonSchedule, ServerSettings
from bot.storage.database import Database
from bot.storage.jobs import Job, JobQueue
from bot.storage.schema import podiums, ratings

END, ANNOUNCE = "season", "season-post"  # These name the two kinds of job.
_MONTHS = {"monthly": 1, "quarterly": 3}


class Podium(NamedTuple):
    """A podium marks a season that has ended and has not yet been announced."""

    season: int
    channel_id: int
    language: str
    ended_at: float


def next_end(length: SeasonLength, now: float) -> float:
    """Return the start of the next month or quarter, in UTC."""
    today, step = datetime.fromtimestamp(now, UTC), _MONTHS[length]
    years, month = divmod(((today.month - 1) // step + 1) * step, 12)
    return datetime(today.year + years, month + 1, 1, tzinfo=UTC).timestamp()


class Seasons:
    def __init__(
        self, database: Database, guilds: GuildStore, jobs: JobQueue, now: Callable[[], float]
    ) -> None:
        self._db, self._guilds, self._jobs, self._now = database, guilds, jobs, now

    async def schedule(
        self, guild_id: int, length: SeasonLength | None, channel_id: int, language: str
    ) -> ServerSettings:
        """With no `length`, seasons end only by hand."""
        plan = None
        async with self._db.transaction() as connection:
            settings = await self._guilds.lock(connection, guild_id)
            if length:
                plan = SeasonSchedule(length, next_end(length, self._now()), channel_id, language)
                await connection.execute(self._jobs.requesting(Job(END, guild_id), plan.ends_at))
            settings = await self._guilds.save(connection, guild_id, settings, season_schedule=plan)
        self._jobs.requested.emit(self._now())
        return settings

    async def end(
        self, guild_id: int, season: int, channel_id: int, language: str
    ) -> ServerSettings:
        """Nothing happens unless `season` is the current one, so a second tap ends no other."""
        async with self._db.transaction() as connection:
            settings = await self._guilds.lock(connection, guild_id)
            if settings.season == season:
                settings = await self._end(connection, guild_id, settings, channel_id, language)
        self._jobs.requested.emit(self._now())
        return settings

    async def end_if_due(self, guild_id: int) -> float | None:
        if (await self._guilds.settings(guild_id)).season_schedule is None:
            return None  # Locking first would bring back a server that has been pruned.
        async with self._db.transaction() as connection:
            settings = await self._guilds.lock(connection, guild_id)
            plan = settings.season_schedule
            if plan is None or plan.ends_at > self._now():
                return plan.ends_at if plan else None
            played = sa.select(ratings).filter_by(guild_id=guild_id, season=settings.season)
            if await connection.scalar(sa.select(played.exists())):  # An empty season goes on.
                where = plan.channel_id, plan.language
                settings = await self._end(connection, guild_id, settings, *where)
            plan = plan._replace(ends_at=next_end(plan.length, self._now()))
            await self._guilds.save(connection, guild_id, settings, season_schedule=plan)
        return plan.ends_at

    async def _end(
        self,
        connection: AsyncConnection,
        guild_id: int,
        settings: ServerSettings,
        channel_id: int,
        language: str,
    ) -> ServerSettings:
        podium = Podium(settings.season, channel_id, settings.language or language, self._now())
        await connection.execute(sa.insert(podiums).values(guild_id=guild_id, **podium._asdict()))
        await connection.execute(self._jobs.requesting(Job(ANNOUNCE, guild_id), self._now()))
        return await self._guilds.save(connection, guild_id, settings, season=settings.season + 1)

    async def unposted(self, guild_id: int) -> list[Podium]:
        query = sa.select(*(podiums.c[name] for name in Podium._fields))
        query = query.where(podiums.c.guild_id == guild_id).order_by(podiums.c.season)
        return [Podium(*row) for row in await self._db.read(query)]

    async def posted(self, guild_id: int, season: int) -> None:
        await self._db.write(sa.delete(podiums).filter_by(guild_id=guild_id, season=season))
