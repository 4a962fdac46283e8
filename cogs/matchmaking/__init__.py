"""Finding opponents: `/find`, ready checks, blocks and calling a role."""

from bot.matchmaking.dealing import Dealer
from bot.matchmaking.matchmaker import Matchmaker
from bot.matchmaking.policy import MatchedPolicy
from bot.matchmaking.store import LOOK, SETTLE
from bot.publishing.publisher import Publisher
from cogs.core.dependencies import CogDependencies, Feature
from cogs.matchmaking.asking import Asking
from cogs.matchmaking.blocking import Blocking
from cogs.matchmaking.calls import Calls
from cogs.matchmaking.cog import Find
from cogs.matchmaking.delivery import RequestDeliverer, RequestPresenter
from cogs.matchmaking.listings import RequestListings
from cogs.matchmaking.places import ServerPlaces
from cogs.matchmaking.table_ui import MatchedUI
from cogs.tables.policy_ui import ui_for

ui_for.register(MatchedPolicy, MatchedUI)


def setup(deps: CogDependencies) -> Feature:
    services, sender, now = deps.services, deps.sender, deps.services.now
    requests, guilds, tables = services.requests, services.guilds, services.tables
    stores = (requests, services.blocks, services.incidents, tables)
    places = ServerPlaces(deps.transport, deps.access, deps.threads, guilds)
    dealer = Dealer(requests, tables, guilds, services.people, places)
    matchmaker = Matchmaker(*stores, services.people, dealer, now)
    deliverer = RequestDeliverer(sender, deps.dms, deps.uis, now)
    publisher = Publisher(
        "request", requests, deliverer, deliverer.deliver, sender, services.cluster, now
    )
    listings = RequestListings(requests, deps.access)
    deps.listings.of_caller.append(listings.own)
    deps.listings.of_others.append(listings.nearby)
    asking = Asking(*stores, guilds, services.standings, deps.roster, deps.access, sender)
    cogs = [
        Find(deps.runner, asking, RequestPresenter(publisher, deliverer), listings, deps.uis),
        Blocking(*deps.at_tables, services.blocks, requests),
        Calls(*deps.at_tables, requests, services.incidents, guilds, sender),
    ]
    return Feature(cogs, {LOOK: matchmaker.look, SETTLE: matchmaker.settle}, [publisher])
