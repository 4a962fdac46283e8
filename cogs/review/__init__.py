"""Looking back at finished games: the list of them, and each one's review, replay and record."""

from bot.ratings.history import History
from cogs.core.dependencies import CogDependencies, Feature
from cogs.review.history import Histories
from cogs.review.replay import Replay
from cogs.review.review import Reviews


def setup(deps: CogDependencies) -> Feature:
    services = deps.services
    at_tables, uis = deps.at_tables, deps.uis
    histories = Histories(*at_tables, History(services.database), uis)
    return Feature([Reviews(*at_tables, services.workers, uis), Replay(*at_tables, uis), histories])
