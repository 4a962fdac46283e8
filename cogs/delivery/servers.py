"""What Discord knows of a server, whether or not this process holds that server's shard."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from math import inf

import discord
from cachetools import TTLCache
from discord.abc import GuildChannel

from bot.tasks import Tasks
from bot.times import HOUR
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
        self._not_joined = TTLCache[int, None](inf, _FETCHED_FOR, time.monotonic)
        self._tasks = Tasks()
        self._lookups: dict[int, asyncio.Task[None]] = {}

    async def close(self) -> None:
        await self._tasks.cancel()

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
        thread = channel if isinstance(channel, discord.Thread) and channel.is_private() else None
        cached = self._client.get_guild(guild_id or 0)
        # Just after a start, a server is cached without its threads.
        if guild_id is None or (cached and not (thread and cached.unavailable)):
            return
        # A server can install the commands without the bot, so an install is no proof.
        if not cached and (self._is_watched(guild_id) or not interaction.is_guild_integration()):
            interaction.extras[BOT_IN_GUILD] = False
            return
        if self._has_joined(guild_id) is None or (thread and self._has_joined(thread.id) is None):
            # A slow lookup is left to finish, so that the next tap has its answer.
            await asyncio.wait([self._shared_lookup(guild_id, thread)], timeout=_PLACE_WITHIN)
        # If it is still not known, then the install has to do.
        interaction.extras[BOT_IN_GUILD] = self._has_joined(guild_id) is not False
        if thread:
            interaction.extras[BOT_IN_THREAD] = self._has_joined(thread.id)

    def _has_joined(self, place_id: int) -> bool | None:
        return True if place_id in self._joined else False if place_id in self._not_joined else None

    def _shared_lookup(self, guild_id: int, thread: discord.Thread | None) -> asyncio.Task[None]:
        """Taps that arrive together share one."""
        place_id = thread.id if thread else guild_id
        if place_id not in self._lookups:
            self._lookups[place_id] = self._tasks.spawn(self._look_up(guild_id, thread))
            self._lookups[place_id].add_done_callback(lambda _: self._lookups.pop(place_id))
        return self._lookups[place_id]

    async def _look_up(self, guild_id: int, thread: discord.Thread | None) -> None:
        assert self._client.user
        fetch_guild = partial(self._client.fetch_guild, guild_id, with_counts=False)
        with suppress(*FAILURES):
            await self._learn(guild_id, fetch_guild)
            if thread and self._has_joined(guild_id):
                await self._learn(thread.id, partial(thread.fetch_member, self._client.user.id))

    async def _learn(self, place_id: int, fetch: Callable[[], Awaitable[object]]) -> None:
        if self._has_joined(place_id) is None:
            try:
                async with self._transport.counted():
                    await fetch()
                self._joined[place_id] = None
            except discord.HTTPException as error:
                if not is_lasting(error):
                    raise
                self._not_joined[place_id] = None
