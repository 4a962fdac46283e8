"""What can keep the bot from writing in a channel."""

import discord

from bot.tables.model import Obstacle


def lacking(
    permissions: discord.Permissions, in_thread: bool, *more: Obstacle
) -> tuple[Obstacle, ...]:
    sending: Obstacle = "send_messages_in_threads" if in_thread else "send_messages"
    needed: tuple[Obstacle, ...] = ("view_channel", sending, *more, "embed_links", "attach_files")
    missing = tuple(name for name in needed if not getattr(permissions, name))
    # Denying either of the first two denies the rest with it, so it alone is the cause.
    return missing[:1] if missing and missing[0] in needed[:2] else missing


def known_obstacles(client: discord.Client, channel_id: int) -> tuple[Obstacle, ...]:
    """From the cache, so it costs no call. Archived threads and others' shards are not in it."""
    channel = client.get_channel(channel_id)
    if not isinstance(channel, discord.abc.GuildChannel | discord.Thread) or not channel.guild.me:
        return ()
    if not isinstance(channel, discord.Thread):
        return lacking(channel.permissions_for(channel.guild.me), False)
    if channel.parent is None:
        return ()
    permissions = channel.permissions_for(channel.guild.me)
    if channel.locked and not permissions.manage_threads:
        return ("locked",)
    return lacking(permissions, True)
