"""The cogs and the jobs that run tournaments and end seasons."""

from discord.ext import commands

from bot.club import seasons
from bot.club.tournaments.director import Director
from bot.club.tournaments.store import ADVANCE, SHOW
from cogs.commands.podiums import Podiums
from cogs.commands.tournament import Tournaments
from cogs.delivery.tournaments import TournamentPosts, TournamentThreads
from cogs.wiring.parts import Parts


def competing_cogs(parts: Parts) -> list[commands.Cog]:
    services, client, transport, uis = parts.services, parts.client, parts.transport, parts.uis
    store, tables, now = services.tournaments, services.tables, services.now
    people, members = services.people, services.members
    roster, announcer = parts.roster, parts.announcer
    threads = TournamentThreads(client, transport)
    podiums = Podiums(services.seasons, services.standings, roster, announcer, uis, now)
    services.jobs.handlers |= {
        ADVANCE: Director(store, tables, people, members, services.games, threads, now).advance,
        SHOW: TournamentPosts(store, announcer, uis, now).show,
        seasons.ANNOUNCE: podiums.post,
    }
    return [
        Tournaments(
            parts.answers, client, store, services.store, tables, services.guilds, roster, uis, now
        ),
    ]
