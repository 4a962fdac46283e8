"""Playing a game: turns, hints, seats and votes."""

from cogs.core.dependencies import CogDependencies, Feature
from cogs.play.hints import Coach
from cogs.play.seats import Seats
from cogs.play.turns import Details, Turns
from cogs.play.votes import Votes


def setup(deps: CogDependencies) -> Feature:
    services, at_tables, uis = deps.services, deps.at_tables, deps.uis
    store, tables, guilds = services.store, services.tables, services.guilds
    return Feature(
        [
            Turns(*at_tables, store, deps.publisher, deps.transport.follow_ups, uis, services.now),
            Details(*at_tables, services.people, uis),
            Coach(*at_tables, tables, guilds, services.workers, uis),
            Seats(*at_tables, tables, deps.roster),
            Votes(*at_tables, store, tables, guilds),
        ]
    )
