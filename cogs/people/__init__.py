"""A person's own preferences and tables, and their right to be forgotten."""



def setup(deps: CogDependencies) -> Feature:
    services = deps.services
    stores = (services.store, services.tables, services.people)
    return Feature([Personal(deps.runner, *stores, deps.publisher, services.features)])
