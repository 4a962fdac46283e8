"""Looking back at a finished game: its review, its replay and its record."""



def setup(deps: CogDependencies) -> Feature:
    services = deps.services
    reviews = Reviews(*deps.at_tables, services.workers, services.people, deps.uis)
    return Feature([reviews, Replay(*deps.at_tables, services.people, deps.uis)])
