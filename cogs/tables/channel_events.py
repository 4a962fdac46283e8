"""Channels that are deleted, or that the bot is shut out of and let back into."""

from dataclasses import dataclass

import discord
from discord.ext import commands

from bot.publishing import amendments
from bot.publishing.posts import TABLE
from bot.publishing.publisher import Publisher
from bot.tables import ending, presence
from bot.tables.model import Obstacle, Table
from bot.tables.service import TableService
from bot.tables.store import TableStore
from cogs.delivery.venues import known_obstacles

listener = commands.Cog.listener


@dataclass(eq=False)
class ChannelEvents(commands.Cog):
    client: discord.Client
    store: TableStore
    tables: TableService
    publisher: Publisher[Table]

    @listener()
    async def on_guild_channel_update(
        self, before: discord.abc.GuildChannel, after: discord.abc.GuildChannel
    ) -> None:
        await self._recheck_guild(after.guild)  # its threads take their permissions from it

    @listener()
    async def on_guild_role_update(self, before: discord.Role, after: discord.Role) -> None:
        if before.permissions != after.permissions:
            await self._recheck_guild(after.guild)

    @listener()
    async def on_guild_role_delete(self, role: discord.Role) -> None:
        await self._recheck_guild(role.guild)

    @listener()
    async def on_member_update(self, before: discord.Member, after: discord.Member) -> None:
        if after == after.guild.me:
            await self._recheck_guild(after.guild)

    @listener()
    async def on_raw_thread_update(self, event: discord.RawThreadUpdateEvent) -> None:
        if table := await self.store.readable_in(event.thread_id):
            metadata = event.data["thread_metadata"]
            # An archived thread has left the cache, so only the event knows that it is locked.
            shut = metadata.get("locked") and metadata["archived"]
            await self._recheck(table, ("locked",) if shut else ())

    async def _recheck_guild(self, guild: discord.Guild) -> None:
        for table in await self.store.open_in_guild(guild.id):
            await self._recheck(table)

    async def _recheck(self, table: Table, obstacles: tuple[Obstacle, ...] = ()) -> None:
        if not table.venue.bot_can_post:
            return
        if obstacles := obstacles or known_obstacles(self.client, table.channel_id):
            await self.tables.change(
                table.id, lambda latest, now: presence.obstruct(latest, obstacles, now)
            )
        elif table.obstacles:
            self.publisher.amend(table.id, TABLE, amendments.redraw)

    @listener()
    async def on_guild_channel_delete(self, channel: discord.abc.GuildChannel) -> None:
        await self._channel_gone(channel.id)

    @listener()
    async def on_raw_thread_delete(self, event: discord.RawThreadDeleteEvent) -> None:
        await self._channel_gone(event.thread_id)

    async def _channel_gone(self, channel_id: int) -> None:
        if table := await self.store.readable_in(channel_id):
            await self.tables.change(table.id, ending.close_as_gone)
