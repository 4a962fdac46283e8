"""The cogs of the daily deal."""

from discord.ext import commands

from cogs.commands.daily import DailyDeal
from cogs.commands.daily_results import DailyResults
from cogs.commands.roster import Roster
from cogs.wiring.parts import Parts


def daily_cogs(parts: Parts) -> list[commands.Cog]:
    services, client, transport = parts.services, parts.client, parts.transport
    roster = Roster(client, transport, services.people, services.members)
    shared = (services.daily, services.guilds, roster, parts.uis, services.now)
    answers, finder, presenter = parts.at_tables
    return [
        DailyDeal(answers, finder, presenter, *shared),
        DailyResults(answers, *shared, services.jobs, client, transport),
    ]
