"""Tournaments: their commands, their standings and their threads."""

from bot.publishing.publisher import Publisher
from bot.tournaments.director import Director
from bot.tournaments.policy import ADVANCE
from cogs.core.dependencies import CogDependencies, Feature
from cogs.tournaments.cog import Tournaments
from cogs.tournaments.delivery import TournamentDeliverer, TournamentEvents
from cogs.tournaments.threads import TournamentThreads


def setup(deps: CogDependencies) -> Feature:
    services, client, uis, now = deps.services, deps.client, deps.uis, deps.services.now
    store, at_tables = services.tournaments, (services.store, services.tables)
    threads = TournamentThreads(client, deps.transport, deps.threads)
    people = (services.people, services.members)
    director = Director(store, *at_tables, *people, threads, deps.access.outsiders, now)
    deliverer = TournamentDeliverer(store, deps.sender, deps.dms, services.people, uis)
    publisher = Publisher(
        "tournament", store, deliverer, deliverer.deliver, deps.sender, services.cluster, now
    )
    needs = (*at_tables, services.guilds, deps.roster, uis, now, deps.access)
    cogs = [
        Tournaments(deps.runner, client, store, *needs),
        TournamentEvents(store, publisher, now),
    ]
    return Feature(cogs, {ADVANCE: director.advance}, [publisher])
