"""Lessons, and the pages of each game's rules."""

from cogs.core.dependencies import CogDependencies, Feature
from cogs.learn.lessons import Learn
from cogs.learn.rules import Rules


def setup(deps: CogDependencies) -> Feature:
    needs = deps.runner, deps.uis
    return Feature([Learn(*needs), Rules(*needs)])
