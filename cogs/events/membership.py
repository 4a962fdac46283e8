"""Servers that the bot joins and leaves, and channels that are deleted."""

from dataclasses import dataclass

import discord
from discord.ext import commands

from bot.storage.guilds import GuildStore
from bot.storage.tables import TableStore
from bot.table_changer import TableChanger
from bot.tables import ending

listener = commands.Cog.listener


@dataclass(eq=False)
class Membership(commands.Cog):
    client: discord.AutoShardedClient
    guilds: GuildStore
    store: TableStore
    tables: TableChanger

    @listener()
    async def on_ready(self) -> None:
        """Catch up with servers joined or left while the bot was away."""
        for guild_id, was_member in (await self.guilds.membership()).items():
            member = self.client.get_guild(guild_id) is not None
            shard, mine = (guild_id >> 22) % (self.client.shard_count or 1), self.client.shard_ids
            if member != was_member and (mine is None or shard in mine):
                await (self.guilds.set_member(guild_id, True) if member else self._left(guild_id))

    @listener()
    async def on_guild_join(self, guild: discord.Guild) -> None:
        await self.guilds.set_member(guild.id, True)

    @listener()
    async def on_guild_remove(self, guild: discord.Guild) -> None:
        await self._left(guild.id)

    async def _left(self, guild_id: int) -> None:
        for table in await self.store.open_in_guild(guild_id):
            if table.venue.bot_can_post:  # a guest table does without the bot
                await self.tables.change(table.id, ending.close_as_gone)
        await self.guilds.set_member(guild_id, False)

    @listener()
    async def on_guild_channel_delete(self, channel: discord.abc.GuildChannel) -> None:
        await self._channel_gone(channel.id)

    @listener()
    async def on_raw_thread_delete(self, event: discord.RawThreadDeleteEvent) -> None:
        await self._channel_gone(event.thread_id)

    async def _channel_gone(self, channel_id: int) -> None:
        if table := await self.store.readable_in(channel_id):
            await self.tables.change(table.id, ending.close_as_gone)
