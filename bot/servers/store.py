"""What is stored about a server: its settings, whether the bot is in it, and its members."""

from collections.abc import Callable, Iterable
from typing import Any, Literal, NamedTuple

import sqlalchemy as sa
from pydantic import BaseModel, ConfigDict
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.storage.database import Database
from bot.storage.schema import guilds, members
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
    time_zone: str | None = None  # Typed times are read in this zone.
    call_role: int | None = None  # **Call players** mentions this role.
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

    async def change(self, guild_id: int, **changes: Any) -> ServerSettings:
        async with self._db.transaction() as connection:
            settings = await self.lock(connection, guild_id)
            return await self.save(connection, guild_id, settings, **changes)

    async def save(
        self, connection: AsyncConnection, guild_id: int, settings: ServerSettings, **changes: Any
    ) -> ServerSettings:
        """Store the settings with these changes, in the transaction that has locked them."""
        settings = settings.model_copy(update=changes)
        update = sa.update(guilds).where(guilds.c.id == guild_id)
        await connection.execute(update.values(settings=settings.model_dump_json()))
        return settings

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


class MemberStore:
    def __init__(self, database: Database, now: Callable[[], float]) -> None:
        self._db, self._now = database, now

    async def _set(self, guild_id: int, user_id: int, **changes: Any) -> None:
        key = {"guild_id": guild_id, "user_id": user_id}
        await self._db.write(self._db.upsert(members, key, changes))

    async def _update(self, guild_id: int, user_id: int, **changes: Any) -> int:
        """Update without inserting, so that onlookers and erased people are not stored."""
        theirs = sa.update(members).filter_by(guild_id=guild_id, user_id=user_id)
        return await self._db.write(theirs.values(changes))

    async def sat_down(self, guild_id: int, user_id: int, name: str, handle: str) -> None:
        await self._set(guild_id, user_id, name=name, handle=handle, present=True)

    async def seen(self, guild_id: int, user_id: int, name: str, handle: str) -> None:
        theirs = sa.update(members).filter_by(guild_id=guild_id, user_id=user_id, barred=False)
        await self._db.write(theirs.values(name=name, handle=handle, present=True))

    async def checked(self, guild_id: int, user_id: int, names: tuple[str, str] | None) -> None:
        """Store the name and username that Discord gave. None means that the member has left."""
        named = {"name": names[0], "handle": names[1]} if names else {}
        await self._update(guild_id, user_id, present=bool(names), checked_at=self._now(), **named)

    async def set_barred(self, guild_id: int, user_id: int, barred: bool) -> None:
        await (self._set if barred else self._update)(guild_id, user_id, barred=barred)

    async def barred_among(self, guild_id: int | None, user_ids: Iterable[int]) -> list[int]:
        if guild_id is None:
            return []
        query = sa.select(members.c.user_id).filter_by(guild_id=guild_id, barred=True)
        found = await self._db.read(query.where(members.c.user_id.in_(list(user_ids))))
        return [row.user_id for row in found]
