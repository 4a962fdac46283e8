"""The kind of place that an interaction comes from."""

from dataclasses import replace

import discord

from bot.tables.venue import Absence, Venue


def venue_of(interaction: discord.Interaction) -> Venue:
    channel_id, guild_id = interaction.channel_id or 0, interaction.guild_id
    if guild_id is None:
        group = isinstance(interaction.channel, discord.GroupChannel)
        return Venue("guest" if group or interaction.context.private_channel else "dm", channel_id)
    if interaction.client.get_guild(guild_id) is None:
        return Venue("guest", channel_id, guild_id, bot_in_guild=False)
    return Venue("server", channel_id, guild_id)


def absence(interaction: discord.Interaction) -> Absence | None:
    """A token works where the bot has no access, so neither it nor the permissions tell this."""
    if interaction.guild_id is None:
        return None
    guild = interaction.client.get_guild(interaction.guild_id)
    if guild is None:
        return "not_a_member"
    channel, permissions = interaction.channel, interaction.app_permissions
    if isinstance(channel, discord.Thread) and channel.is_private():
        joined = (known := guild.get_thread(channel.id)) is not None and known.me is not None
        return None if joined or permissions.manage_threads else "private_thread"
    voice = isinstance(channel, discord.VoiceChannel | discord.StageChannel)
    return "voice" if voice and not permissions.connect else None


def venue_for_table(interaction: discord.Interaction) -> Venue:
    """What a table opened by this interaction would be."""
    venue = venue_of(interaction)
    return replace(venue, kind="guest") if absence(interaction) else venue


def can_be_dmed(interaction: discord.Interaction) -> bool:
    """Someone who shares a server with the bot, or has installed it. Nobody else can be."""
    return interaction.is_user_integration() or venue_of(interaction).kind != "guest"
