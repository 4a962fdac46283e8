"""The cogs of the daily deal."""

from discord.ext import commands

from cogs.commands.daily import DailyDeal
from cogs.commands.daily_results import DailyResults
from cogs.wiring.parts import Parts


def daily_cogs(parts: Parts) -> list[commands.Cog]:
    services = parts.services
    shared = (services.daily, services.guilds, parts.roster, parts.uis, services.now)
    answers, finder, presenter = parts.at_tables
    return [
        DailyDeal(answers, finder, presenter, *shared),
        DailyResults(answers, *shared, services.jobs, parts.announcer),
    ]
