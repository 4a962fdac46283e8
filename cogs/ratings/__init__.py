"""Leaderboards, statistics and the podiums of seasons."""

from bot.ratings import seasons
from cogs.core.dependencies import CogDependencies, Feature
from cogs.ratings.cog import Podiums, Ratings


def setup(deps: CogDependencies) -> Feature:
    services, shared = deps.services, (deps.services.standings, deps.roster, deps.sender, deps.uis)
    podiums = Podiums(services.seasons, *shared, services.now)
    jobs = {seasons.END: services.seasons.end_if_due, seasons.ANNOUNCE: podiums.post}
    return Feature([Ratings(deps.runner, services.guilds, deps.access, *shared)], jobs)
