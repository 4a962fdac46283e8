"""The cogs that open tables, seat people and keep score."""

from discord.ext import commands

from cogs.commands.club import Club
from cogs.commands.lobby import Lobby
from cogs.commands.opening import Openings
from cogs.commands.personal import Personal
from cogs.commands.play_command import play_command
from cogs.commands.seats import Seats
from cogs.commands.server import Server
from cogs.wiring.parts import Parts


def hosting_cogs(parts: Parts) -> list[commands.Cog]:
    services, answers, at_tables = parts.services, parts.answers, parts.at_tables
    store, tables, people, guilds = (
        services.store,
        services.tables,
        services.people,
        services.guilds,
    )
    openings = Openings(
        *at_tables, parts.client, parts.transport, tables, people, guilds, services.games
    )
    parts.client.tree.add_command(play_command(openings.play, answers, services.games))
    return [
        openings,
        Lobby(*at_tables, tables, people, guilds),
        Seats(*at_tables, store, tables),
        Club(answers, store, guilds, services.standings, parts.uis),
        Server(answers, guilds),
        Personal(answers, store, tables, people, services.publisher, services.eraser),
    ]
