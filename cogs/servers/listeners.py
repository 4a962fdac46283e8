"""Servers that the bot joins and leaves."""

from dataclasses import dataclass

import discord
from discord.ext import commands

from bot.lifecycle import Features
from bot.servers.settings import GuildStore

listener = commands.Cog.listener


@dataclass(eq=False)
class Membership(commands.Cog):
    client: discord.AutoShardedClient
    guilds: GuildStore
    features: Features

    @listener()
    async def on_ready(self) -> None:
        """Catch up with servers joined or left while the bot was away."""
        for guild_id, was_member in (await self.guilds.membership()).items():
            member = self.client.get_guild(guild_id) is not None
            shard, mine = (guild_id >> 22) % (self.client.shard_count or 1), self.client.shard_ids
            if member != was_member and (mine is None or shard in mine):
                await (
                    self.guilds.set_member(guild_id, True)
                    if member
                    else self.features.bot_removed(guild_id)
                )

    @listener()
    async def on_guild_join(self, guild: discord.Guild) -> None:
        await self.guilds.set_member(guild.id, True)

    @listener()
    async def on_guild_remove(self, guild: discord.Guild) -> None:
        await self.features.bot_removed(guild.id)
