"""A server's settings, and the bot's joining and leaving it."""

from cogs.core.dependencies import CogDependencies, Feature
from cogs.servers.cog import Membership, Server


def setup(deps: CogDependencies) -> Feature:
    services = deps.services
    stores = services.guilds, services.seasons, services.store, services.tables
    settings = Server(deps.runner, *stores, deps.managers)
    return Feature([settings, Membership(deps.client, services.guilds, services.features)])
