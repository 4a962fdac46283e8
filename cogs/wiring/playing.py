"""The cogs that a turn is played with."""

from discord.ext import commands

from cogs.commands.coach import Coach
from cogs.commands.details import Details
from cogs.commands.turns import Turns
from cogs.wiring.parts import Parts


def playing_cogs(parts: Parts) -> list[commands.Cog]:
    services, uis, at_tables = parts.services, parts.uis, parts.at_tables
    follow_ups = parts.transport.follow_ups
    return [
        Turns(*at_tables, services.store, services.publisher, follow_ups, uis, services.now),
        Details(*at_tables, services.people, uis),
        Coach(*at_tables, services.tables, services.guilds, services.workers, uis),
        *(ui.commands(*at_tables, ui.rules) for ui in uis),
    ]
