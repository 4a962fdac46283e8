"""Opening tables, seating people, and rematches."""

from cogs.core.dependencies import CogDependencies, Feature
from cogs.lobby.buttons import Lobby
from cogs.lobby.opening import Openings
from cogs.lobby.play_command import make_play_command
from cogs.lobby.rematch import Rematches
from games.registry import GAMES


def setup(deps: CogDependencies) -> Feature:
    services, client, guilds = deps.services, deps.client, deps.services.guilds
    shared = (*deps.at_tables, client, deps.transport, guilds, deps.roster)
    openings = Openings(*shared, deps.uis, services.store, deps.access)
    client.tree.add_command(make_play_command(openings.play, deps.runner, GAMES.values()))
    lobby = Lobby(*deps.at_tables, guilds, deps.roster)
    return Feature([openings, lobby, Rematches(*shared, deps.access)])
