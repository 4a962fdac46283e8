"""Playing a game: turns, hints, seats and votes."""

from cogs.core.dependencies import CogDependencies, Feature
from cogs.play.seats import Seats
from cogs.play.turns import Turns
from cogs.play.votes import Votes


def setup(deps: CogDependencies) -> Feature:
    services, at_tables = deps.services, deps.at_tables
    showing = (services.store, deps.publisher, deps.transport.follow_ups, deps.uis, services.now)
    turns = Turns(*at_tables, *showing, services.people, services.guilds, services.workers)
    votes = Votes(*at_tables, services.store, services.guilds)
    return Feature([turns, Seats(*at_tables, deps.roster), votes])
