"""Looking back at a finished game: its review, its replay and its record."""

from cogs.core.dependencies import CogDependencies, Feature
from cogs.review.replay import Replay
from cogs.review.review import Reviews


def setup(deps: CogDependencies) -> Feature:
    services = deps.services
    reviews = Reviews(*deps.at_tables, services.workers, services.people, deps.uis)
    return Feature([reviews, Replay(*deps.at_tables, services.people, deps.uis)])
