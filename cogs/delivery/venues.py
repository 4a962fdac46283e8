"""The kind of place that an interaction comes from, and what keeps the bot from writing there."""

from dataclasses import replace

import discord

from bot.errors import RefusalError
from bot.tables.model import Obstacle
from bot.tables.parts import Absence, Venue
from games.words import tr

# For a server that is not in the cache, these keys of an interaction's `extras` say what is known.
BOT_IN_GUILD, BOT_IN_THREAD = "bot in guild", "bot in thread"


def _bot_in_guild(interaction: discord.Interaction) -> bool:
    if interaction.client.get_guild(interaction.guild_id or 0):
        return True
    return bool(interaction.extras.get(BOT_IN_GUILD, interaction.is_guild_integration()))


def venue_of(interaction: discord.Interaction) -> Venue:
    channel_id, guild_id = interaction.channel_id or 0, interaction.guild_id
    if guild_id is None:
        return Venue("dm" if _is_own_dm(interaction) else "guest", channel_id)
    if not _bot_in_guild(interaction):
        return Venue("guest", channel_id, guild_id, bot_in_guild=False)
    channel = interaction.channel
    if isinstance(channel, discord.Thread) and not channel.is_private():
        return Venue("server", channel_id, guild_id, parent_id=channel.parent_id)
    return Venue("server", channel_id, guild_id)


def _is_own_dm(interaction: discord.Interaction) -> bool:
    """Hands are ordinary messages in the bot's DM, so a chat is that only on proof."""
    if isinstance(interaction.channel, discord.GroupChannel):
        return False
    if interaction.context.dm_channel or interaction.context.private_channel:
        return interaction.context.dm_channel
    # The payload has no context. In other chats, the bot can post only in answer to someone.
    pressed = interaction.message
    return pressed is not None and not (pressed.interaction_metadata or pressed.webhook_id)


def caller_may_send(interaction: discord.Interaction) -> bool:
    allowed, in_thread = interaction.permissions, isinstance(interaction.channel, discord.Thread)
    return allowed.send_messages_in_threads if in_thread else allowed.send_messages


def may_post_pictures(interaction: discord.Interaction) -> bool:
    """Where only a person's install allows a public reply, their own permissions govern it."""
    if interaction.guild_id is None or interaction.is_guild_integration():
        return True
    allowed = interaction.permissions
    return venue_of(interaction).bot_in_guild or (allowed.attach_files and allowed.embed_links)


def absence(interaction: discord.Interaction) -> Absence | None:
    """A token works where the bot has no access, so neither it nor the permissions tell this."""
    if interaction.guild_id is None:
        return None
    if not _bot_in_guild(interaction):
        return "not_a_member"
    channel, permissions = interaction.channel, interaction.app_permissions
    if isinstance(channel, discord.Thread) and channel.is_private():
        known = interaction.client.get_channel(channel.id)
        joined = interaction.extras.get(BOT_IN_THREAD) or getattr(known, "me", None)
        return None if joined or permissions.manage_threads else "private_thread"
    voice = isinstance(channel, discord.VoiceChannel | discord.StageChannel)
    return "voice" if voice and not permissions.connect else None


def venue_for_table(interaction: discord.Interaction) -> Venue:
    """What a table opened by this interaction would be."""
    venue, why = venue_of(interaction), absence(interaction)
    if why == "private_thread" and interaction.extras.get(BOT_IN_THREAD, False) is None:
        # A guess could make a rated game casual.
        raise RefusalError(
            tr("I could not get through to Discord. Nothing is lost, so please try again.")
        )
    return replace(venue, kind="guest") if why else venue


def can_be_dmed(interaction: discord.Interaction) -> bool:
    """Someone who shares a server with the bot, or has installed it. Nobody else can be."""
    return interaction.is_user_integration() or venue_of(interaction).kind != "guest"


def lacking(
    permissions: discord.Permissions, in_thread: bool, *more: Obstacle
) -> tuple[Obstacle, ...]:
    sending: Obstacle = "send_messages_in_threads" if in_thread else "send_messages"
    needed: tuple[Obstacle, ...] = ("view_channel", sending, *more, "embed_links", "attach_files")
    missing = tuple(name for name in needed if not getattr(permissions, name))
    # Denying either of the first two denies the rest with it, so it alone is the cause.
    return missing[:1] if missing and missing[0] in needed[:2] else missing


def stops_words(missing: tuple[Obstacle, ...]) -> tuple[Obstacle, ...]:
    """Leave out what keeps back only pictures and embeds."""
    return tuple(each for each in missing if each not in ("embed_links", "attach_files"))


def known_obstacles(client: discord.Client, channel_id: int) -> tuple[Obstacle, ...]:
    """This reads the cache, which costs no call, but lacks archived threads and other shards."""
    return obstacles_in(client.get_channel(channel_id))


def obstacles_in(channel: object) -> tuple[Obstacle, ...]:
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
