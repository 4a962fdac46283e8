"""Opening tables, seating people, and rematches."""

from cogs.core.dependencies import CogDependencies, Feature
from cogs.lobby.buttons import Lobby
from cogs.lobby.opening import Openings
from cogs.lobby.play_command import make_play_command
from cogs.lobby.rematch import Rematches
from cogs.lobby.threads import TableThreads
from games.registry import GAMES


def setup(deps: CogDependencies) -> Feature:
    services, client, guilds = deps.services, deps.client, deps.services.guilds
    shared, people = deps.at_tables, (guilds, deps.roster)
    threads = TableThreads(services.tables, deps.threads, deps.servers)
    openings = Openings(
        *shared, threads, *people, deps.uis, services.store, deps.access, deps.listings
    )
    client.tree.add_command(make_play_command(openings.play, deps.runner, GAMES.values()))
    lobby = Lobby(*deps.at_tables, *people, deps.access)
    rematches = Rematches(*shared, deps.transport, *people, deps.access, threads)
    return Feature([openings, lobby, rematches])
