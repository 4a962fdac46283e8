"""Tournaments, leagues and weekly nights: their commands, their standings and their threads."""

from bot.publishing.publisher import Publisher
from bot.tournaments.director import ARCHIVE, Director
from bot.tournaments.opening import TableOpener
from bot.tournaments.policy import ADVANCE, TournamentPolicy
from cogs.core.dependencies import CogDependencies, Feature
from cogs.tables.policy_ui import ui_for
from cogs.tournaments.cog import Tournaments
from cogs.tournaments.creating import Creator
from cogs.tournaments.delivery import TournamentDeliverer, TournamentEvents
from cogs.tournaments.table_ui import TournamentUI
from cogs.tournaments.threads import TournamentThreads

ui_for.register(TournamentPolicy, TournamentUI)


def setup(deps: CogDependencies) -> Feature:
    services, client, uis, now = deps.services, deps.client, deps.uis, deps.services.now
    store, tables, guilds = services.tournaments, services.tables, services.guilds
    threads = TournamentThreads(client, deps.transport, deps.threads, services.store, now)
    opener = TableOpener(store, tables, services.people, threads, now)
    stores = (store, services.store, tables, guilds, services.members, services.jobs)
    director = Director(*stores, opener, deps.access.outsiders, now)
    deliverer = TournamentDeliverer(store, deps.sender, deps.dms, services.people, uis)
    publisher = Publisher(
        "tournament", store, deliverer, deliverer.deliver, deps.sender, services.cluster, now
    )
    creator = Creator(deps.servers, store, guilds, now)
    cogs = [
        Tournaments(deps.runner, creator, store, tables, guilds, deps.roster, uis, deps.access),
        TournamentEvents(store, publisher, now),
    ]
    return Feature(cogs, {ADVANCE: director.advance, ARCHIVE: threads.archive}, [publisher])
