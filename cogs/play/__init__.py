"""Playing a game: turns, hints, seats, votes and nudges."""

from cogs.core.dependencies import CogDependencies, Feature
from cogs.play.nudges import Nudges
from cogs.play.seats import Seats
from cogs.play.turns import Turns
from cogs.play.votes import Votes


def setup(deps: CogDependencies) -> Feature:
    services, at_tables = deps.services, deps.at_tables
    store, guilds = services.store, services.guilds
    showing = (*at_tables, store, deps.publisher, deps.uis, services.now)
    turns = Turns(*showing, guilds, services.workers)
    seats, votes = (
        Seats(*at_tables, deps.roster),
        Votes(*at_tables, store, guilds, services.rulings),
    )
    return Feature([turns, seats, votes, Nudges(*at_tables)])
