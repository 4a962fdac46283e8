"""The daily deal: its command, its boards, and each morning's results."""

from cogs.daily import policy_ui  # noqa: F401 (Importing it registers it.)

def setup(deps: CogDependencies) -> Feature:
    services = deps.services
    shared = (services.daily, services.guilds, deps.roster, deps.uis, services.now)
    results = DailyResults(deps.runner, *shared, services.jobs, deps.sender)
    jobs = {PREPARE.kind: services.daily.deals.prepare, POST_RESULTS: results.post}
    return Feature([DailyDeal(*deps.at_tables, *shared), results], jobs)
