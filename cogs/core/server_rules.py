"""What a server's settings forbid or decide, and who may change them."""

from datetime import timedelta

import discord

from bot.errors import RefusalError
from bot.servers.store import GuildStore, ServerSettings
from bot.tables.model import Obstacle, Table
from bot.tables.parts import Venue
from cogs.core.answer import Answer
from cogs.delivery.venues import lacking
from cogs.tables.trouble import cannot_start
from games.words import listed, tr

_GRANT_LASTS = timedelta(minutes=15)


def managed_guild(answer: Answer, granted: bool = False) -> int:
    """Refuse unless the caller manages this server, or Discord has `granted` them `/settings`."""
    if answer.venue.ladder is None:
        raise RefusalError(
            tr("Settings belong to a server, so ask there. Yours are in `/preferences`.")
        )
    if not (granted or answer.interaction.permissions.manage_guild or _was_just_offered(answer)):
        raise RefusalError(
            tr("Only people with the Manage Server permission can change the settings.")
        )
    return answer.venue.ladder


def _was_just_offered(answer: Answer) -> bool:
    """Only `/settings` leads to these controls, and the press shows that it did so lately."""
    pressed = answer.pressed
    if pressed is None or not pressed.flags.ephemeral:
        return False
    recent = answer.interaction.created_at - pressed.created_at < _GRANT_LASTS
    return recent and answer.data.get("custom_id") in answer.ids_on_pressed


async def require_server_hints(guilds: GuildStore, table: Table) -> None:
    require_hints_allowed(await guilds.settings(table.venue.ruled_by))


def require_hints_allowed(server: ServerSettings) -> None:
    if not server.hints:
        raise RefusalError(
            tr("Hints are off for this server. `/rules` and `/learn` can still help.")
        )


def require_may_share(answer: Answer) -> None:
    """The bot posts nothing for a member who could not post there themselves."""
    allowed, channel = answer.interaction.permissions, answer.interaction.channel
    in_thread = isinstance(channel, discord.Thread)
    may_send = allowed.send_messages_in_threads if in_thread else allowed.send_messages
    if answer.venue.guild_id is not None and not may_send:
        raise RefusalError(tr("You can't send messages here, so I can't share it for you."))


def require_permissions(answer: Answer, in_thread: bool, *more: Obstacle) -> None:
    """Refuse to open a game where the bot lacks a permission that it will need."""
    if missing := lacking(answer.interaction.app_permissions, in_thread, *more):
        raise RefusalError(cannot_start(missing))


def public_language(server: ServerSettings, answer: Answer) -> str:
    return server.language or answer.language


def game_channels(guild: discord.Guild | None, server: ServerSettings) -> tuple[int, ...]:
    """Return the existing channels that games are kept to. If there are none, any will do."""
    if guild is None or guild.unavailable:
        return server.channels
    return tuple(each for each in server.channels if guild.get_channel(each))


def require_games_allowed(
    client: discord.Client, server: ServerSettings, venue: Venue, channel: object
) -> None:
    allowed = game_channels(client.get_guild(venue.guild_id or 0), server)
    if allowed and not {venue.channel_id, getattr(channel, "parent_id", 0)} & {*allowed}:
        raise RefusalError(
            tr(
                "This server keeps games to certain channels. Play in {channels}.",
                channels=listed((f"<#{each}>" for each in allowed), "or"),
            )
        )
