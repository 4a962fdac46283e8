"""A discord.py bot that only acknowledges presses: the floor under every measure."""

import os
import sys

import discord

from tests.harness.loopback.launcher import point_at_loopback


class EmptyBot(discord.AutoShardedClient):
    async def on_ready(self) -> None:
        print(f"ready as {self.user}", flush=True)

    async def on_interaction(self, interaction: discord.Interaction) -> None:
        await interaction.response.defer()


if __name__ == "__main__":
    point_at_loopback(int(sys.argv[1]))
    intents = discord.Intents(guilds=True, guild_messages=True)
    bot = EmptyBot(intents=intents, max_messages=None, guild_ready_timeout=0.5)
    bot.run(os.environ["DISCORD_TOKEN"], log_handler=None)
