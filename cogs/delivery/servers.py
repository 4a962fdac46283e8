"""What Discord knows of a server, whether or not this process holds that server's shard."""

import asyncio
import time
from collections.abc import Callable
from contextlib import suppress
from math import inf

import discord
from cachetools import TTLCache
from discord.abc import GuildChannel

from bot.times import HOUR, MINUTE
from cogs.delivery.refusals import is_lasting
from cogs.delivery.transport import FAILURES, Transport
from cogs.delivery.venues import BOT_IN_GUILD, BOT_IN_THREAD

_FETCHED_FOR = 5.0  # One tap may ask many times, but a change of permissions must soon count.
_PLACE_WITHIN = 0.7  # The tap has still to be answered.


class Servers:
    def __init__(
        self, client: discord.Client, transport: Transport, is_watched: Callable[[int], bool]
    ) -> None:
        """`is_watched` says whether the cache would have a server, if the bot were in it."""
        self._client, self._transport, self._is_watched = client, transport, is_watched
        self._fetched = TTLCache[int, discord.Guild](inf, _FETCHED_FOR, time.monotonic)
        # These hold the ids of servers and of private threads.
        self._joined = TTLCache[int, None](inf, HOUR, time.monotonic)
        self._not_joined = TTLCache[int, None](inf, MINUTE, time.monotonic)

    async def get(self, guild_id: int) -> discord.Guild:
        """Return the server with its roles, its channels and the bot, but perhaps no threads."""
        cached = self._client.get_guild(guild_id)
        if cached and not cached.unavailable:
            return cached
        if (guild := self._fetched.get(guild_id)) is None:
            guild = self._fetched[guild_id] = await self._transport.guild(guild_id)
        return guild

    async def channel(self, guild: discord.Guild, channel_id: int) -> GuildChannel | discord.Thread:
        if cached := guild.get_channel_or_thread(channel_id):
            return cached
        async with self._transport.counted():
            return await guild.fetch_channel(channel_id)

    async def place(self, interaction: discord.Interaction) -> None:
        """Note on an interaction whether the bot is in its server, and in its private thread."""
        guild_id, channel = interaction.guild_id, interaction.channel
        if guild_id is None or self._client.get_guild(guild_id):
            return
        # A server can install the commands without the bot, so an install is no proof.
        if self._is_watched(guild_id) or not interaction.is_guild_integration():
            interaction.extras[BOT_IN_GUILD] = False
            return
        with suppress(*FAILURES):  # The install then has to do.
            async with asyncio.timeout(_PLACE_WITHIN):
                is_in = interaction.extras[BOT_IN_GUILD] = await self._has_joined(guild_id, None)
                if is_in and isinstance(channel, discord.Thread) and channel.is_private():
                    interaction.extras[BOT_IN_THREAD] = await self._has_joined(guild_id, channel)

    async def _has_joined(self, guild_id: int, thread: discord.Thread | None) -> bool:
        assert self._client.user
        place_id = thread.id if thread else guild_id
        if place_id not in self._joined and place_id not in self._not_joined:
            try:
                async with self._transport.counted():
                    if thread:
                        await thread.fetch_member(self._client.user.id)
                    else:
                        await self._client.fetch_guild(guild_id, with_counts=False)
                self._joined[place_id] = None
            except discord.HTTPException as error:
                if not is_lasting(error):
                    raise
                self._not_joined[place_id] = None
        return place_id in self._joined
