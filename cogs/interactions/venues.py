"""The kind of place that an interaction comes from."""

import discord

from bot.tables.venue import Venue


def venue_of(interaction: discord.Interaction) -> Venue:
    channel_id = interaction.channel_id or 0
    if interaction.guild_id is not None:
        return Venue("server", channel_id, interaction.guild_id)
    group = isinstance(interaction.channel, discord.GroupChannel)
    return Venue("guest" if group or interaction.context.private_channel else "dm", channel_id)
