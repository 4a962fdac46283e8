"""The welcome panel and `/help`."""



def setup(deps: CogDependencies) -> Feature:
    services, settings = deps.services, deps.services.settings
    panel = partial(welcome_draft, deps.uis, settings.privacy_url, settings.report_url)
    return Feature([Help(deps.runner, deps.client, deps.sender, services.guilds, panel, services.now)])
