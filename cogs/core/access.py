"""Who may be shown what belongs to a channel."""

from dataclasses import dataclass

import discord

from cogs.delivery.transport import FAILURES, Transport


@dataclass(frozen=True)
class Access:
    transport: Transport

    async def can_view(self, interaction: discord.Interaction, channel_id: int) -> bool:
        """Whether the caller can view a channel of this server. In doubt, only an admin can."""
        guild, member = interaction.guild, interaction.user
        if channel_id == interaction.channel_id or interaction.permissions.administrator:
            return True
        if guild is None or not isinstance(member, discord.Member):
            return False
        try:
            channel = guild.get_channel_or_thread(channel_id)
            if channel is None:  # An archived thread is not in the cache.
                async with self.transport.counted():
                    channel = await guild.fetch_channel(channel_id)
            if not isinstance(channel, discord.Thread):
                return channel.permissions_for(member).view_channel
            held = channel.parent.permissions_for(member) if channel.parent else None
            if held and held.view_channel and channel.is_private() and not held.manage_threads:
                async with self.transport.counted():
                    await channel.fetch_member(member.id)  # This fails unless they are in it.
        except FAILURES:
            return False
        return bool(held and held.view_channel)
