"""The extension that the client loads by name. It sets up every feature."""

import discord
from discord import app_commands

from bot.startup.client import Birdtable
from cogs import (
    daily,
    guests,
    learn,
    lobby,
    matchmaking,
    moderation,
    people,
    play,
    ratings,
    review,
    servers,
    tournaments,
    welcome,
)
from cogs.core.background import Background
from cogs.core.dependencies import CogDependencies, Feature
from cogs.core.runner import Router
from cogs.delivery.emojis import Emojis
from cogs.game_ui.ui import GameUIs
from cogs.games import registry
from cogs.guests.reach import GuestReach
from cogs.matchmaking.table_ui import AnywhereReach
from cogs.tables.listeners import TableEvents
from cogs.tables.reach import ChannelReach, DmReach, Reach, Reaches

FEATURES = (
    lobby,
    matchmaking,
    play,
    welcome,
    learn,
    review,
    ratings,
    tournaments,
    daily,
    guests,
    moderation,
    people,
    servers,
)


async def setup(client: Birdtable) -> None:
    services, uis = client.services, GameUIs(registry.GAME_UIS)
    reaches: Reaches = {
        "server": ChannelReach(),
        "dm": DmReach(),
        "private": Reach(),
        "anywhere": AnywhereReach(),
        "guest": GuestReach(services.tables, uis),
    }
    deps = CogDependencies(client, uis, reaches)
    features: list[Feature] = [feature.setup(deps) for feature in FEATURES]
    cogs = [cog for feature in features for cog in feature.cogs]
    cogs += (ui.commands(*deps.at_tables, ui.rules) for ui in uis)
    for cog in (
        *cogs,
        Router(deps.runner, cogs),
        Emojis(client, deps.transport, deps.renderer, uis),
        TableEvents(client, services.store, services.tables, deps.publisher, services.now),
        Background(deps, features),
    ):
        await client.add_cog(cog)
    _offer_games(client.tree, uis)


def _offer_games(tree: app_commands.CommandTree[discord.Client], uis: GameUIs) -> None:
    choices = [app_commands.Choice(name=ui.rules.name, value=ui.rules.id) for ui in uis]
    for command in tree.walk_commands():
        if isinstance(command, app_commands.Command) and command.get_parameter("game"):
            app_commands.choices(game=choices)(command)
