"""Everything that the client and its cogs work with, opened and closed together."""

import time
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass

from bot import metrics
from bot.club.erasure import Eraser
from bot.club.results import ResultStore
from bot.computer_turns import ComputerTurns
from bot.publishing.publisher import Publisher
from bot.settings import Settings
from bot.storage.cluster import Cluster
from bot.storage.database import Database
from bot.storage.guilds import GuildStore
from bot.storage.opening import open_database
from bot.storage.people import PeopleStore
from bot.storage.postgres_cluster import PostgresCluster
from bot.storage.tables import TableStore
from bot.table_service import TableService
from bot.timer import Timer
from bot.workers.thinking import Workers


@dataclass(frozen=True)
class Services:
    settings: Settings
    now: Callable[[], float]
    database: Database
    cluster: Cluster
    store: TableStore
    people: PeopleStore
    guilds: GuildStore
    tables: TableService
    eraser: Eraser
    workers: Workers
    publisher: Publisher
    timer: Timer


@asynccontextmanager
async def open_services(
    settings: Settings, now: Callable[[], float] = time.time
) -> AsyncIterator[Services]:
    deck = settings.deck()
    async with AsyncExitStack() as stack:
        database = await stack.enter_async_context(open_database(settings.database))
        cluster = Cluster(now)
        if database.is_postgres:
            shards = settings.shard_ids or range(settings.shard_count or 1)
            cluster = PostgresCluster(database, shards, now)
            stack.push_async_callback(cluster.close)
            await cluster.join()
        workers = Workers(settings.workers)
        stack.push_async_callback(workers.close)

        guilds = GuildStore(database)
        results = ResultStore(database, guilds)
        store = TableStore(database, results, now)
        tables = TableService(store, results, settings, deck, now)
        publisher = Publisher(store, cluster, now)
        eraser = Eraser(database, store, tables, publisher, settings, now)
        machines = ComputerTurns(tables, workers, settings.computer_pause)
        timer = Timer(store, tables, machines, publisher, cluster, eraser.prune, now)
        stack.push_async_callback(publisher.stop)
        stack.push_async_callback(timer.stop)

        tables.listeners += [lambda table: publisher.wake(table.id), timer.changed]
        publisher.retry = timer.expect
        database.on_failure = cluster.stumbled
        cluster.wake_publisher = publisher.wake
        metrics.PUBLISHING.set_function(lambda: publisher.busy)
        people = PeopleStore(database, now)
        yield Services(
            settings,
            now,
            database,
            cluster,
            store,
            people,
            guilds,
            tables,
            eraser,
            workers,
            publisher,
            timer,
        )
