"""Everything that the client and its cogs work with, opened and closed together."""

import time
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass

from bot import metrics
from bot.club.daily.attempts import Attempts
from bot.club.daily.boards import Boards
from bot.club.daily.deals import Deals
from bot.club.daily.service import DailyService
from bot.club.erasure import PRUNE, Eraser
from bot.club.moderation import Moderation
from bot.club.results import ResultStore
from bot.club.seasons import Seasons
from bot.club.standings import Standings
from bot.club.tournaments.store import TournamentStore
from bot.computer_turns import ComputerTurns
from bot.jobs import Jobs
from bot.publishing.publisher import Publisher
from bot.restoring import take_up_restore
from bot.settings import Settings
from bot.storage.cluster import Cluster
from bot.storage.database import Database
from bot.storage.guilds import GuildStore
from bot.storage.members import MemberStore
from bot.storage.notes import Heartbeat
from bot.storage.opening import open_database
from bot.storage.people import PeopleStore
from bot.storage.postgres_cluster import PostgresCluster
from bot.storage.tables import TableStore
from bot.table_service import TableService
from bot.tables.paces import MINUTE
from bot.timer import Timer
from bot.workers.thinking import Workers
from games.base import AnyGame
from games.registry import GAMES


@dataclass(frozen=True)
class Services:
    settings: Settings
    games: Mapping[str, AnyGame]
    now: Callable[[], float]
    database: Database
    cluster: Cluster
    store: TableStore
    people: PeopleStore
    guilds: GuildStore
    members: MemberStore
    standings: Standings
    moderation: Moderation
    seasons: Seasons
    tournaments: TournamentStore
    tables: TableService
    daily: DailyService
    eraser: Eraser
    workers: Workers
    publisher: Publisher
    jobs: Jobs
    timer: Timer


@asynccontextmanager
async def open_services(
    settings: Settings, now: Callable[[], float] = time.time, games: Mapping[str, AnyGame] = GAMES
) -> AsyncIterator[Services]:
    fixed_options = settings.game_options()
    shards = settings.shard_ids or range(settings.shard_count or 1)
    async with AsyncExitStack() as stack:
        cluster = Cluster(now)
        opening = open_database(settings.database, on_failure=lambda: cluster.database_failed())
        database = await stack.enter_async_context(opening)
        if database.is_postgres:
            cluster = PostgresCluster(database, shards, now)
            stack.push_async_callback(cluster.close)
            await cluster.join()
        workers = Workers(settings.workers)
        stack.push_async_callback(workers.close)

        guilds = GuildStore(database, now)
        attempts = Attempts(database, now)
        results = ResultStore(database, guilds, attempts)
        store = TableStore(database, games, results.add, shards[0], now)
        members = MemberStore(database, now)
        tables = TableService(store, results, members, settings, fixed_options, now)
        publisher = Publisher(store, cluster, now)
        jobs = Jobs(database, cluster, now)
        tournaments = TournamentStore(database, jobs, now)
        deals = Deals(database, games, fixed_options, workers, jobs, now)
        daily = DailyService(deals, attempts, Boards(database, now), store, tables, now)
        eraser = Eraser(database, store, tables, tournaments, attempts, jobs, settings, now)
        computers = ComputerTurns(tables, workers, settings.computer_pause)
        heartbeat = Heartbeat(database, shards[0], now)
        timer = Timer(store, tables, computers, publisher, cluster, jobs, heartbeat, now)
        stack.push_async_callback(publisher.stop)
        stack.push_async_callback(timer.stop)

        tables.listeners += [publisher.changed, timer.changed]
        tables.outages_in = cluster.outages_in
        publisher.retry = jobs.expect = timer.expect
        publisher.check_clock = timer.attend
        store.on_evict = publisher.forget
        cluster.wake_publisher = publisher.wake
        cluster.outages.last_alive_at = await heartbeat.last()
        metrics.PUBLISHING.set_function(lambda: publisher.busy)
        await take_up_restore(database, tables)
        await jobs.request(PRUNE, now() + 10 * MINUTE)
        yield Services(
            settings=settings,
            games=games,
            now=now,
            database=database,
            cluster=cluster,
            store=store,
            people=PeopleStore(database, now),
            guilds=guilds,
            members=members,
            standings=Standings(database, now),
            moderation=Moderation(database, guilds),
            seasons=Seasons(database, guilds, jobs, now),
            tournaments=tournaments,
            tables=tables,
            daily=daily,
            eraser=eraser,
            workers=workers,
            publisher=publisher,
            jobs=jobs,
            timer=timer,
        )
