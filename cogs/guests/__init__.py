"""Playing in any chat, where one person has installed the app and the bot is no member."""

from cogs.core.dependencies import CogDependencies, Feature
from cogs.guests.cog import Guests


def setup(deps: CogDependencies) -> Feature:
    return Feature([Guests(*deps.at_tables, deps.client.tree)])
