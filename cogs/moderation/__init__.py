"""What a server's moderators can do to its tables, players and results."""

from cogs.core.dependencies import CogDependencies, Feature
from cogs.moderation.cog import Moderate


def setup(deps: CogDependencies) -> Feature:
    services = deps.services
    stores = (services.store, services.tables, services.guilds, services.members)
    rest = (services.moderation, services.features, services.rulings, deps.access)
    moderate = Moderate(deps.runner, deps.sender, *stores, *rest)
    return Feature([moderate])
