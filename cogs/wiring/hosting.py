"""The cogs that open tables, seat people and keep score."""

from discord.ext import commands

from cogs.commands.club import Club
from cogs.commands.lobby import Lobby
from cogs.commands.manage import Manage
from cogs.commands.moderate import Moderate
from cogs.commands.opening import Openings
from cogs.commands.personal import Personal
from cogs.commands.play_command import play_command
from cogs.commands.rematch import Rematches
from cogs.commands.seats import Seats
from cogs.commands.server import Server
from cogs.commands.votes import Votes
from cogs.wiring.parts import Parts


def hosting_cogs(parts: Parts) -> list[commands.Cog]:
    services, answers, at_tables = parts.services, parts.answers, parts.at_tables
    store, tables, guilds = services.store, services.tables, services.guilds
    client, transport, members = parts.client, parts.transport, services.members
    roster, announcer = parts.roster, parts.announcer
    openings = Openings(*at_tables, client, transport, tables, guilds, roster, parts.uis)
    client.tree.add_command(play_command(openings.play, answers, services.games.values()))
    return [
        openings,
        Lobby(*at_tables, tables, guilds, roster),
        Manage(*at_tables, tables, members),
        Seats(*at_tables, tables, roster),
        Votes(*at_tables, store, tables, guilds),
        Rematches(*at_tables, client, transport, tables, guilds, roster),
        Club(answers, store, guilds, services.standings, roster, announcer, parts.uis),
        Server(answers, guilds, services.seasons, store, tables),
        Moderate(
            answers, announcer, store, tables, guilds, members, services.moderation, services.games
        ),
        Personal(answers, store, tables, services.people, services.publisher, services.eraser),
    ]
