"""What a server's settings forbid or decide, and who may change them."""

from collections.abc import Callable

import discord

from bot import metrics
from bot.errors import RefusalError
from bot.servers.store import GuildStore, ServerSettings
from bot.storage.marks import Marks
from bot.tables.model import Obstacle, Table
from bot.tables.parts import Venue
from bot.times import MINUTE
from cogs.core.answer import Answer
from cogs.delivery.overload import Overload
from cogs.delivery.servers import Servers
from cogs.delivery.venues import caller_may_send, lacking
from cogs.tables.trouble import cannot_start
from games.words import listed, tr

_GRANT_LASTS = 15 * MINUTE


def _grant(answer: Answer) -> object:
    return "settings", answer.venue.ladder, answer.user_id


class Managers:
    """Who may change a server's settings. Discord gates `/settings`, but not its buttons."""

    def __init__(self, marks: Marks, commands_are_synced: Callable[[], bool]) -> None:
        self._marks = marks
        self._commands_are_synced = commands_are_synced  # Until they are, there may be no gate.

    async def passed_the_gate(self, answer: Answer) -> None:
        """Someone who can run `/settings` without Manage Server has been granted it."""
        if self._commands_are_synced() and not answer.interaction.permissions.manage_guild:
            await self._marks.renew(_grant(answer), _GRANT_LASTS)

    async def guild_of(self, answer: Answer) -> int:
        """Return the server that the caller manages, or refuse."""
        guild_id, allowed = answer.venue.ladder, answer.interaction.permissions
        if guild_id is None:
            raise RefusalError(
                tr("Settings belong to a server, so ask there. Yours are in `/preferences`.")
            )
        if not allowed.manage_guild and not await self._marks.has(_grant(answer)):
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


def why_role_is_silent(answer: Answer, guild: discord.Guild, role_id: int) -> str:
    """Say why the bot's mention of a role would notify nobody here, if that is so."""
    role = guild.get_role(role_id)
    if role is None:
        return tr("That role has been deleted. `/settings call_role` names another.")
    if role.mentionable or answer.interaction.app_permissions.mention_everyone:
        return ""
    return tr("I can't mention that role. A moderator can let anyone mention it, in its settings.")


def public_language(server: ServerSettings, answer: Answer) -> str:
    return server.language or answer.language


def game_channels(guild: discord.Guild, server: ServerSettings) -> tuple[int, ...]:
    """Return the existing channels that games are kept to. If there are none, any will do."""
    return tuple(each for each in server.channels if guild.get_channel(each))


async def require_games_allowed(
    servers: Servers, server: ServerSettings, venue: Venue, channel: object
) -> None:
    here = {venue.channel_id, getattr(channel, "parent_id", 0)}
    if not server.channels or here & {*server.channels}:
        return
    if allowed := game_channels(await servers.get(venue.guild_id or 0), server):
        raise RefusalError(
            tr(
                "This server keeps games to certain channels. Play in {channels}.",
                channels=listed((f"<#{each}>" for each in allowed), "or"),
            )
        )
