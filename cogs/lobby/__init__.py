"""Opening tables, seating people, and rematches."""

from cogs.core.dependencies import CogDependencies, Feature
from cogs.lobby.buttons import Lobby
from cogs.lobby.getting_in import GettingIn
from cogs.lobby.manage import Manage
from cogs.lobby.opening import Openings
from cogs.lobby.play_command import make_play_command
from cogs.lobby.rematch import Rematches


def setup(deps: CogDependencies) -> Feature:
    services, at_tables, roster = deps.services, deps.at_tables, deps.roster
    tables, guilds, client, transport = (
        services.tables,
        services.guilds,
        deps.client,
        deps.transport,
    )
    openings = Openings(*at_tables, client, transport, tables, guilds, roster, deps.uis)
    client.tree.add_command(make_play_command(openings.play, deps.runner, services.games.values()))
    return Feature(
        [
            openings,
            GettingIn(deps.runner, services.store, deps.uis, openings),
            Lobby(*at_tables, tables, guilds, roster),
            Manage(*at_tables, tables, services.members),
            Rematches(*at_tables, client, transport, tables, guilds, roster),
        ]
    )
