"""The daily deal: its command, its boards, and each morning's results."""

from bot.daily.deals import PREPARE
from cogs.core.dependencies import CogDependencies, Feature
from cogs.daily import policy_ui  # noqa: F401 (Importing it registers it.)
from cogs.daily.cog import DailyDeal
from cogs.daily.results import POST_RESULTS, DailyResults


def setup(deps: CogDependencies) -> Feature:
    services = deps.services
    shared = (services.daily, services.guilds, deps.roster, deps.uis, services.now)
    results = DailyResults(deps.runner, *shared, services.jobs, deps.sender)
    jobs = {PREPARE.kind: services.daily.deals.prepare, POST_RESULTS: results.post}
    runner, finder, presenter = deps.at_tables
    return Feature([DailyDeal(runner, finder, presenter, *shared), results], jobs)
