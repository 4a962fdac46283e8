"""Servers that the bot joins and leaves."""

from dataclasses import dataclass

import discord
from discord.ext import commands

from bot.lifecycle import Features
from bot.servers.settings import GuildStore


@dataclass(eq=False)
class Membership(commands.Cog):
    client: discord.AutoShardedClient
    guilds: GuildStore
    features: Features

    @commands.Cog.listener()
    async def on_ready(self) -> None:
        """Catch up with servers joined or left while the bot was away."""
        for guild_id, was_member in (await self.guilds.membership()).items():
            member = self.client.get_guild(guild_id) is not None
            shard, mine = (guild_id >> 22) % (self.client.shard_count or 1), self.client.shard_ids
            if member == was_member or (mine is not None and shard not in mine):
                continue
            if member:
                await self.guilds.set_member(guild_id, True)
            else:
                await self.features.bot_removed(guild_id)

    @commands.Cog.listener()
    async def on_guild_join(self, guild: discord.Guild) -> None:
        await self.guilds.set_member(guild.id, True)

    @commands.Cog.listener()
    async def on_guild_remove(self, guild: discord.Guild) -> None:
        await self.features.bot_removed(guild.id)
