"""The parts of the bot that know no Discord, opened and closed together."""

import random
import time
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass

from bot.daily.attempts import Attempts, Boards
from bot.daily.deals import DailyService, Deals
from bot.daily.lifecycle import DailyLifecycle
from bot.daily.policy import DailyPolicy
from bot.lifecycle import PRUNE, Features
from bot.matchmaking.blocks import Blocks
from bot.matchmaking.digests import open_digests
from bot.matchmaking.incidents import Incidents
from bot.matchmaking.lifecycle import MatchmakingLifecycle
from bot.matchmaking.policy import MatchedPolicy
from bot.matchmaking.seats import SeatWatcher
from bot.matchmaking.store import RequestStore
from bot.outages import Outages
from bot.people.store import PeopleLifecycle, PeopleStore
from bot.ratings.lifecycle import RatingsLifecycle
from bot.ratings.moderation import Moderation
from bot.ratings.results import ResultStore
from bot.ratings.seasons import Seasons
from bot.ratings.standings import Standings
from bot.rulings import Rulings
from bot.servers.lifecycle import ServersLifecycle
from bot.servers.store import GuildStore, MemberStore
from bot.settings import Settings
from bot.startup.database import backups_of, open_for_serving
from bot.storage.backups import BACK_UP, Backups
from bot.storage.cluster import Cluster
from bot.storage.database import Database
from bot.storage.erasures import Erasures, Forgotten
from bot.storage.jobs import JobQueue
from bot.storage.marks import Marks
from bot.storage.notes import Heartbeat
from bot.tables.lifecycle import TablesLifecycle
from bot.tables.policy import Policy
from bot.tables.service import TableService
from bot.tables.store import TableStore
from bot.times import MINUTE
from bot.tournaments.lifecycle import TournamentsLifecycle
from bot.tournaments.policy import TournamentPolicy
from bot.tournaments.rulings import TournamentRulings
from bot.tournaments.store import TournamentStore
from bot.workers.thinking import Workers

# A stored table names one of these.
POLICIES = (Policy, TournamentPolicy, DailyPolicy, MatchedPolicy)


@dataclass(frozen=True)
class Services:
    settings: Settings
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
    rulings: Rulings
    tables: TableService
    daily: DailyService
    requests: RequestStore
    blocks: Blocks
    incidents: Incidents
    features: Features
    workers: Workers
    jobs: JobQueue
    marks: Marks
    heartbeat: Heartbeat
    backups: Backups | None  # PostgreSQL's are left to its operator.
    restored: Forgotten | None  # If the database was a backup, these people were erased again.


@asynccontextmanager
async def open_services(
    settings: Settings, now: Callable[[], float] = time.time
) -> AsyncIterator[Services]:
    fixed_options = settings.game_options()
    shards = range(settings.shard_count or 1) if settings.shard_ids is None else settings.shard_ids
    # This ends each new id. Shards' numbers are all below the range that is drawn from.
    process = shards[0] if shards else random.randrange(10_000, 1 << 22)
    async with AsyncExitStack() as stack:
        outages = Outages(now)
        backups = backups_of(settings, now)
        opening = open_for_serving(settings, shards, backups, outages)
        database, cluster = await stack.enter_async_context(opening)
        cluster.shard_count = settings.shard_count or 1
        # Processes behind one balancer have the same outages, so they keep one record of them.
        heartbeat = Heartbeat(database, 0 if settings.interactions_port else process, cluster, now)
        await heartbeat.recall()
        workers = Workers(settings.workers)
        stack.push_async_callback(workers.close)

        jobs, people = JobQueue(database), PeopleStore(database, cluster, now)
        guilds, members = GuildStore(database, now), MemberStore(database, now)
        attempts, results = (
            Attempts(database, cluster.outages_anywhere),
            ResultStore(database, guilds),
        )
        digest = await open_digests(database)
        requests, blocks = RequestStore(database, jobs, digest, now), Blocks(database, digest, now)
        incidents = Incidents(database, guilds, digest, now)
        at_the_end = attempts.end, results.add
        watcher = SeatWatcher(requests, incidents, settings)
        store = TableStore(
            database, cluster, POLICIES, at_the_end, watcher.changed, jobs, process, now
        )
        tables = TableService(store, results, members, cluster, settings, fixed_options, now)
        tournaments = TournamentStore(database, jobs, store.new_id, now)
        deals = Deals(database, fixed_options, workers, jobs, now)
        daily = DailyService(deals, attempts, Boards(database, now), store, tables, now)

        # The order matters. Requests and tournaments come before tables, so that neither seats
        # someone who is leaving. Ratings move to an alias before tables forget whose it is. People
        # and servers come last, since the rest refer to them.
        of_tables = TablesLifecycle(database, store, tables)
        lifecycles = (
            MatchmakingLifecycle(requests, blocks, incidents, settings.find_anywhere),
            TournamentsLifecycle(database, tournaments, jobs, now),
            RatingsLifecycle(database),
            of_tables,
            DailyLifecycle(database, attempts, now),
            PeopleLifecycle(database, people),
            ServersLifecycle(database, guilds),
        )
        erasures = backups.erasures if backups else Erasures((), now)
        marks = Marks(database, now)
        features = Features(
            lifecycles, of_tables.alias_for, database, jobs, marks, erasures, settings, now
        )
        restored = await features.take_up_restore()
        for job in (PRUNE, BACK_UP) if backups else (PRUNE,):
            await jobs.request(job, now() + 10 * MINUTE)
        yield Services(
            settings=settings,
            now=now,
            database=database,
            cluster=cluster,
            store=store,
            people=people,
            guilds=guilds,
            members=members,
            standings=Standings(database, now),
            moderation=Moderation(database, guilds),
            seasons=Seasons(database, guilds, jobs, now),
            tournaments=tournaments,
            rulings=TournamentRulings(tournaments),
            tables=tables,
            daily=daily,
            requests=requests,
            blocks=blocks,
            incidents=incidents,
            features=features,
            workers=workers,
            jobs=jobs,
            marks=marks,
            heartbeat=heartbeat,
            backups=backups,
            restored=restored,
        )
