"""The welcome panel and `/help`."""

from functools import partial

from cogs.core.dependencies import CogDependencies, Feature
from cogs.welcome.cog import Help, welcome_draft


def setup(deps: CogDependencies) -> Feature:
    services, settings = deps.services, deps.services.settings
    panel = partial(welcome_draft, deps.uis, settings.privacy_url, settings.report_url)
    return Feature(
        [Help(deps.runner, deps.client, deps.sender, services.guilds, panel, services.now)]
    )
