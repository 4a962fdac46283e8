"""Who may be shown what belongs to a channel."""

import asyncio
import time
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field

import discord
from cachetools import TTLCache
from discord.abc import GuildChannel

from bot.times import HOUR
from cogs.delivery.refusals import NO_SUCH_MEMBER, is_lasting
from cogs.delivery.servers import Servers
from cogs.delivery.transport import FAILURES, Transport
from cogs.delivery.venues import venue_of

_THREADS_KEPT = 5000


@dataclass(frozen=True)
class Access:
    transport: Transport
    servers: Servers
    # The cache has no archived thread. What was learnt of each is kept, as results name many.
    _fetched: TTLCache[int, discord.Thread | discord.HTTPException] = field(
        default_factory=lambda: TTLCache(_THREADS_KEPT, HOUR, time.monotonic)
    )

    async def can_view(self, interaction: discord.Interaction, channel_id: int | None) -> bool:
        """Whether the caller can view a channel of this server. In doubt, only an admin can."""
        guild_id, member = venue_of(interaction).ladder, interaction.user
        if channel_id == interaction.channel_id or interaction.permissions.administrator:
            return True
        if not channel_id or guild_id is None or not isinstance(member, discord.Member):
            return False
        try:
            guild = await self.servers.get(guild_id)
            return await self.views(member, *await self.channel(guild, channel_id))
        except FAILURES:  # A channel that was deleted may have been private.
            return False

    async def outsiders(
        self, guild_id: int, channel_id: int, user_ids: Iterable[int]
    ) -> dict[int, bool]:
        """Return those who are known to have no view of a channel, and whether each is a member.

        A channel that is open to the whole server costs no call.
        """
        found: dict[int, bool] = {}
        with suppress(*FAILURES):
            guild = await self.servers.get(guild_id)
            channel, private_thread = await self.channel(guild, channel_id)
            denies = any(each.view_channel is False for each in channel.overwrites.values())
            if not (private_thread or denies) and guild.default_role.permissions.view_channel:
                return found

            async def check(user_id: int) -> None:
                try:
                    member = await self.transport.member(guild, user_id)
                    if not await self.views(member, channel, private_thread):
                        found[user_id] = True
                except FAILURES as error:
                    if isinstance(error, discord.NotFound) and error.code in NO_SUCH_MEMBER:
                        found[user_id] = False

            await asyncio.gather(*map(check, user_ids))
        return found

    async def channel(
        self, guild: discord.Guild, channel_id: int
    ) -> tuple[GuildChannel, discord.Thread | None]:
        """Return the channel whose permissions apply, and the thread in it if that is private."""
        channel = await self.find(guild, channel_id)
        if not isinstance(channel, discord.Thread):
            return channel, None
        parent, _ = await self.channel(guild, channel.parent_id)
        return parent, channel if channel.is_private() else None

    async def find(self, guild: discord.Guild, channel_id: int) -> GuildChannel | discord.Thread:
        if cached := guild.get_channel_or_thread(channel_id):
            return cached
        if isinstance(known := self._fetched.get(channel_id), discord.HTTPException):
            raise known.with_traceback(None)
        if known:
            return known
        try:
            channel = await self.servers.channel(guild, channel_id)
        except discord.HTTPException as error:
            if is_lasting(error):
                self._fetched[channel_id] = error
            raise
        if isinstance(channel, discord.Thread):  # Only its parent's permissions can change.
            self._fetched[channel_id] = channel
        return channel

    async def views(
        self, member: discord.Member, channel: GuildChannel, private_thread: discord.Thread | None
    ) -> bool:
        held = channel.permissions_for(member)
        if held.view_channel and private_thread and not held.manage_threads:
            try:
                async with self.transport.counted():
                    await private_thread.fetch_member(member.id)
            except discord.NotFound:
                return False
        return held.view_channel
