"""The extension that the client loads by name."""

import discord
from discord import app_commands

from bot.client import Birdtable
from cogs.commands.guests import Guests
from cogs.events.emojis import Emojis
from cogs.events.membership import Membership
from cogs.events.messages import Messages
from cogs.events.permissions import Permissions
from cogs.events.tournaments import TournamentEvents
from cogs.game_ui.ui import GameUIs
from cogs.games.registry import GAME_UIS
from cogs.interactions.router import Router
from cogs.wiring.competing import competing_cogs
from cogs.wiring.daily import daily_cogs
from cogs.wiring.hosting import hosting_cogs
from cogs.wiring.parts import Parts
from cogs.wiring.playing import playing_cogs
from cogs.wiring.teaching import teaching_cogs


def _offer_games(tree: app_commands.CommandTree[discord.Client], uis: GameUIs) -> None:
    choices = [app_commands.Choice(name=ui.rules.name, value=ui.rules.id) for ui in uis]
    for command in tree.walk_commands():
        if isinstance(command, app_commands.Command) and command.get_parameter("game"):
            app_commands.choices(game=choices)(command)


async def setup(client: Birdtable) -> None:
    services, parts = client.services, Parts(client, GameUIs(GAME_UIS))
    store, tables, publisher = services.store, services.tables, services.publisher
    hosting = hosting_cogs(parts)
    cogs = [
        Guests(*parts.at_tables, client.tree),
        *hosting,
        *playing_cogs(parts),
        *competing_cogs(parts),
        *daily_cogs(parts),
        *teaching_cogs(parts, hosting),
    ]
    tournaments = TournamentEvents(services.tournaments, services.jobs, services.now)
    for cog in (
        *cogs,
        Router(parts.answers, cogs),
        Emojis(client, parts.transport, parts.delivery.renderer, parts.uis),
        Membership(client, services.guilds, store, tables),
        tournaments,
        Messages(client, store, publisher, tournaments, services.now),
        Permissions(client, store, tables, publisher),
        parts.delivery,
    ):
        await client.add_cog(cog)
    _offer_games(client.tree, parts.uis)

    async def unless_blocked(interaction: discord.Interaction, /) -> bool:
        return not parts.transport.block.in_force  # discord.py itself answers autocomplete

    client.tree.interaction_check = unless_blocked  # type: ignore[method-assign]
