"""What can keep the bot from writing in a channel, in words for a moderator."""

import discord

from games.words import listed

LOCKED = "the thread is locked"
NO_ACCESS = "I need the View Channel, Send Messages, Embed Links and Attach Files permissions"

_NAMES = {
    "view_channel": "View Channel",
    "send_messages": "Send Messages",
    "send_messages_in_threads": "Send Messages in Threads",
    "create_public_threads": "Create Public Threads",
    "embed_links": "Embed Links",
    "attach_files": "Attach Files",
}


def lacking(permissions: discord.Permissions, in_thread: bool, *more: str) -> str | None:
    sending = "send_messages_in_threads" if in_thread else "send_messages"
    needed = ("view_channel", sending, *more, "embed_links", "attach_files")
    missing = [name for name in needed if not getattr(permissions, name)]
    if not missing:
        return None
    # Denying either of the first two denies the rest with it, so it alone is the cause.
    if missing[0] in needed[:2]:
        missing = missing[:1]
    plural = "s" if len(missing) > 1 else ""
    return f"I need the {listed(_NAMES[name] for name in missing)} permission{plural}"


def known_obstacle(client: discord.Client, channel_id: int) -> str | None:
    """From the cache, so it costs no call. Archived threads and others' shards are not in it."""
    channel = client.get_channel(channel_id)
    if not isinstance(channel, discord.abc.GuildChannel | discord.Thread) or not channel.guild.me:
        return None
    if not isinstance(channel, discord.Thread):
        return lacking(channel.permissions_for(channel.guild.me), False)
    if channel.parent is None:
        return None
    permissions = channel.permissions_for(channel.guild.me)
    return (
        LOCKED if channel.locked and not permissions.manage_threads else lacking(permissions, True)
    )
