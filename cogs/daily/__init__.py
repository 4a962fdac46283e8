"""The daily deal: its command, its boards, and each morning's results."""

from bot.daily.deals import PREPARE
from cogs.core.dependencies import CogDependencies, Feature
from cogs.daily.cog import POST_RESULTS, DailyDeal


def setup(deps: CogDependencies) -> Feature:
    services = deps.services
    playing = (*deps.at_tables, services.daily, services.guilds, deps.roster, deps.uis)
    cog = DailyDeal(*playing, services.now, services.jobs, deps.sender, deps.managers)
    jobs = {PREPARE.kind: services.daily.deals.prepare, POST_RESULTS: cog.post_results}
    return Feature([cog], jobs)
