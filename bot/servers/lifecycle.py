"""What the lifecycle's events do to servers and their members."""

from collections.abc import Sequence
from dataclasses import dataclass

import sqlalchemy as sa

from bot.lifecycle import Lifecycle
from bot.servers.store import GuildStore
from bot.storage.database import Database
from bot.storage.schema import guilds, jobs, members, people


@dataclass(frozen=True)
class ServersLifecycle(Lifecycle):
    database: Database
    guilds: GuildStore

    async def withdraw_person(self, user_id: int, alias: int) -> None:
        """Membership is never under way."""

    async def forget_person(self, user_id: int, alias: int) -> None:
        """A moderator's bar stays, with no name."""
        theirs = members.c.user_id == user_id
        blank = sa.update(members).values(
            name="", handle="", present=True, checked_at=None, plays_daily=False
        )
        async with self.database.transaction() as connection:
            await connection.execute(sa.delete(members).where(theirs, ~members.c.barred))
            await connection.execute(blank.where(theirs))

    async def person_barred(self, guild_id: int, user_id: int) -> None:
        """The bar is stored before any feature is told, so that nothing seats them meanwhile."""

    async def bot_removed(self, guild_id: int) -> None:
        await self.guilds.set_member(guild_id, False)

    async def backup_restored(self) -> None:
        """Every start checks which servers the bot is in."""

    async def outage_ended(self) -> None:
        """Discord replays the events that were missed, or else the bot starts afresh."""

    async def prune(self, ended_before: float, departed: Sequence[int]) -> None:
        for server in (members.c.guild_id, jobs.c.subject, guilds.c.id):
            await self.database.write(sa.delete(server.table).where(server.in_(departed)))
        known = sa.exists().where(people.c.user_id == members.c.user_id)
        await self.database.write(sa.delete(members).where(~members.c.barred, ~known))
