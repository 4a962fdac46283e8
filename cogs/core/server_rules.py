"""What a server's settings forbid or decide, and who may change them."""

import time
from collections.abc import Callable
from math import inf

import discord
from cachetools import TTLCache

from bot import metrics
from bot.errors import RefusalError
from bot.servers.store import GuildStore, ServerSettings
from bot.tables.model import Obstacle, Table
from bot.tables.parts import Venue
from bot.times import MINUTE
from cogs.core.answer import Answer
from cogs.delivery.overload import Overload
from cogs.delivery.venues import caller_may_send, lacking
from cogs.tables.trouble import cannot_start
from games.words import listed, tr

_GRANT_LASTS = 15 * MINUTE


class Managers:
    """Who may change a server's settings. Discord gates `/settings`, but not its buttons."""

    def __init__(self, commands_are_synced: Callable[[], bool]) -> None:
        self._commands_are_synced = commands_are_synced  # Until they are, there may be no gate.
        self._granted = TTLCache[tuple[int | None, int], None](inf, _GRANT_LASTS, time.monotonic)

    def passed_the_gate(self, answer: Answer) -> None:
        """Someone who can run `/settings` without Manage Server has been granted it."""
        if self._commands_are_synced() and not answer.interaction.permissions.manage_guild:
            self._granted[answer.venue.ladder, answer.user_id] = None

    def guild_of(self, answer: Answer) -> int:
        """Return the server that the caller manages, or refuse."""
        guild_id, allowed = answer.venue.ladder, answer.interaction.permissions
        if guild_id is None:
            raise RefusalError(
                tr("Settings belong to a server, so ask there. Yours are in `/preferences`.")
            )
        if not allowed.manage_guild and (guild_id, answer.user_id) not in self._granted:
            raise RefusalError(
                tr("That takes Manage Server. If you have been granted `/settings`, run it again.")
            )
        return guild_id


async def require_server_hints(guilds: GuildStore, table: Table) -> None:
    require_hints_allowed(await guilds.settings(table.venue.ruled_by))


def require_hints_allowed(server: ServerSettings) -> None:
    if not server.hints:
        raise RefusalError(
            tr("Hints are off for this server. `/rules` and `/learn` can still help.")
        )


def require_may_share(answer: Answer) -> None:
    """The bot posts nothing for a member who could not post there themselves."""
    if answer.venue.guild_id is not None and not caller_may_send(answer.interaction):
        raise RefusalError(tr("You can't send messages here, so I can't share it for you."))


def require_capacity(overload: Overload) -> None:
    if overload.refuses_lobbies:
        metrics.REFUSED_LOBBIES.inc()
        raise RefusalError(
            tr(
                "I have more games going than I can keep up with, so I can't open a table "
                "just now. Try again in a minute."
            )
        )


def require_permissions(answer: Answer, in_thread: bool, *more: Obstacle) -> None:
    """Refuse to open a game where the bot lacks a permission that it will need."""
    if missing := lacking(answer.interaction.app_permissions, in_thread, *more):
        raise RefusalError(cannot_start(missing))


def why_role_is_silent(answer: Answer, role_id: int) -> str:
    """Say why the bot's mention of a role would notify nobody here, if that is so."""
    role = answer.interaction.guild.get_role(role_id) if answer.interaction.guild else None
    if role is None:
        return tr("That role has been deleted. `/settings call_role` names another.")
    if role.mentionable or answer.interaction.app_permissions.mention_everyone:
        return ""
    return tr("I can't mention that role. A moderator can let anyone mention it, in its settings.")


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
