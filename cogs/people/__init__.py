"""A person's own preferences, and their right to be forgotten."""

from cogs.core.dependencies import CogDependencies, Feature
from cogs.people.cog import Personal


def setup(deps: CogDependencies) -> Feature:
    services = deps.services
    stores = (services.store, services.tables, services.people)
    return Feature([Personal(deps.runner, *stores, deps.publisher, services.features, deps.sender)])
