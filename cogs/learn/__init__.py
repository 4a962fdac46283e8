"""Lessons, and the pages of each game's rules."""



def setup(deps: CogDependencies) -> Feature:
    return Feature([Learn(deps.runner, deps.services.people, deps.uis), Rules(deps.runner, deps.uis)])
