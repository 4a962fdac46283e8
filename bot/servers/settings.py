"""Servers: their settings, and whether the bot is still in them."""

from collections.abc import Callable
from typing import Literal, NamedTuple

import sqlalchemy as sa
from pydantic import BaseModel, ConfigDict
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.storage.database import Database
from bot.storage.schema import guilds
from bot.tables.parts import Pace
from games.words import ENGLISH

SeasonLength = Literal["monthly", "quarterly"]


class SeasonSchedule(NamedTuple):
    length: SeasonLength
    ends_at: float
    channel_id: int  # The podium is posted in this channel, and in this language.
    language: str


class ServerSettings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="allow")  # A later version's settings are kept.

    channels: tuple[int, ...] = ()  # If none is named, games are allowed in every channel.
    pace: Pace = "live"
    threads: bool = False
    hints: bool = True
    ratings: bool = True
    language: str | None = None  # Public messages use this language, or else the host's.
    season: int = 1
    season_schedule: SeasonSchedule | None = None  # Without one, a season ends only by hand.
    daily_channel: int | None = None  # Yesterday's daily results are posted here.
    daily_language: str = ENGLISH  # This was the server's language when that channel was named.
    daily_posted: int = 0  # This is the last day whose results were posted or skipped.


class GuildStore:
    def __init__(self, database: Database, now: Callable[[], float]) -> None:
        self._db, self._now = database, now

    async def settings(self, guild_id: int | None) -> ServerSettings:
        stored = await self._db.scalar(sa.select(guilds.c.settings).where(guilds.c.id == guild_id))
        return ServerSettings.model_validate_json(stored or "{}")

    async def lock(self, connection: AsyncConnection, guild_id: int) -> ServerSettings:
        """Read the settings, and lock them against other writers until the transaction ends."""
        await connection.execute(self._enrolment(guild_id))
        query = sa.select(guilds.c.settings).where(guilds.c.id == guild_id).with_for_update()
        return ServerSettings.model_validate_json(await connection.scalar(query) or "{}")

    async def change(
        self, guild_id: int, change: Callable[[ServerSettings], ServerSettings]
    ) -> ServerSettings:
        async with self._db.transaction() as connection:
            settings = change(await self.lock(connection, guild_id))
            await self.save(connection, guild_id, settings)
        return settings

    async def save(
        self, connection: AsyncConnection, guild_id: int, settings: ServerSettings
    ) -> None:
        """Store the settings, in the transaction that has locked them."""
        update = sa.update(guilds).where(guilds.c.id == guild_id)
        await connection.execute(update.values(settings=settings.model_dump_json()))

    async def enrol(self, guild_id: int) -> None:
        """Note a server where games are played, so that leaving it is noticed."""
        await self._db.write(self._enrolment(guild_id))

    def _enrolment(self, guild_id: int) -> sa.Executable:
        return self._db.insert(guilds).values(id=guild_id, settings="{}").on_conflict_do_nothing()

    async def set_member(self, guild_id: int, member: bool) -> None:
        left_at = None if member else self._now()
        await self._db.write(
            sa.update(guilds).where(guilds.c.id == guild_id).values(left_at=left_at)
        )

    async def membership(self) -> dict[int, bool]:
        """Return, for each known server, whether the bot was last seen in it."""
        found = await self._db.read(sa.select(guilds.c.id, guilds.c.left_at))
        return {row.id: row.left_at is None for row in found}
