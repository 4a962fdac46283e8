"""Opening the database at a start: noticing a lost one, and backing up before an upgrade."""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from functools import partial
from pathlib import Path

import sqlalchemy as sa

from bot import metrics
from bot.errors import SetupError
from bot.outages import Outages
from bot.pasted import is_file
from bot.settings import Settings
from bot.storage.backups import Backups
from bot.storage.cluster import Cluster
from bot.storage.database import Database
from bot.storage.opening import connect, migrate, migration_failure, open_database, revision
from bot.storage.postgres_cluster import PostgresCluster
from bot.storage.schema import REVISIONS, tables
from bot.workers.pool import BusyError, Pool

log = logging.getLogger(__name__)

HOSTS_DATABASE = (
    "DATABASE_URL is set, but Birdtable reads BIRDTABLE_DATABASE: set that to the same URL, or to "
    "a file's path if this machine's disk lasts from one deploy to the next."
)


def backups_of(settings: Settings, now: Callable[[], float]) -> Backups | None:
    """PostgreSQL's backups are left to its operator."""
    return (
        None if settings.uses_postgres else Backups(Path(settings.database), settings.backups, now)
    )


@asynccontextmanager
async def open_for_serving(
    settings: Settings, shards: Sequence[int], backups: Backups | None, outages: Outages
) -> AsyncIterator[tuple[Database, Cluster]]:
    """Raise InUseError, having changed nothing, if another process has the file or a shard."""
    cluster, locks = Cluster(outages), AsyncExitStack()

    async def prepare(database: Database) -> None:
        nonlocal cluster
        if database.is_postgres:  # The process being replaced must be gone before any migration.
            cluster = PostgresCluster(database, shards, outages)
            locks.push_async_callback(cluster.close)
            await cluster.join()
        await require_no_loss(settings)
        await _bring_up_to_date(settings, backups)

    async with (
        locks,
        open_database(settings.database, outages.database_failed, prepare) as database,
        locks,
    ):
        yield database, cluster


async def require_no_loss(settings: Settings) -> None:
    """Refuse to go on if a new database would hide a lost one, or would itself soon be lost."""
    backups = backups_of(settings, float)
    if backups is None:
        return
    path, newest = backups.database, backups.to_restore()
    restore = f"run `birdtable restore {newest or 'BACKUP'}`"
    if is_file(settings.database):
        if not path.stat().st_size:
            afresh = "delete it and the backups" if newest else "delete it"
            raise SetupError(f"{path} is empty: {restore}, or {afresh} to start with no games.")
        async with connect(settings.database) as database:
            if await revision(database):
                return
    if newest:
        raise SetupError(
            f"There are backups, but no database at {path}: {restore}, correct BIRDTABLE_DATABASE, "
            "or move the backups away to start with no games."
        )
    if backups.are_away and not is_file(settings.database):
        raise SetupError(
            f"There is no database at {path}, and no backups' folder at {backups.folder}: mount "
            f"its disk and {restore}, or make that folder to start with no games."
        )
    if settings.ignores_hosts_database:
        raise SetupError(HOSTS_DATABASE)
    if settings.volume and path.parent == settings.volume and not settings.volume.is_mount():
        raise SetupError(
            f"No volume is mounted at {settings.volume}, so games would be lost with the "
            "container: mount one there, and use your old one if you are upgrading."
        )


async def _bring_up_to_date(settings: Settings, backups: Backups | None) -> None:
    if backups:
        await backups.erasures.save()  # The list must be older than any backup.
        metrics.LAST_BACKUP.set_function(lambda: getattr(backups.newest(), "made_at", 0))
    async with connect(settings.database) as database:  # This connection has no time limit.
        if (found := await revision(database)) == REVISIONS[-1]:
            await migrate(database)  # This checks that it can be written to.
        else:
            await _migrate(settings, backups if found else None)
        log.info("opened %s", await _describe(settings, database))


async def _migrate(settings: Settings, backups: Backups | None) -> None:
    if backups:
        try:
            log.info("backed up to %s, before upgrading", await backups.before_upgrade())
        except SetupError as error:
            raise SetupError(f"The database is not upgraded without a backup. {error}") from None
    # Alembic would otherwise stay in the bot's memory for as long as it runs.
    pool = Pool("migrating", min(settings.workers, 1), queue=1, timeout=None, niceness=0)
    try:
        failure = await pool.run(partial(migration_failure, settings.database))
    except BusyError:
        failure = "The database could not be upgraded, and is unchanged."
    finally:
        await pool.close()
    if failure:
        raise SetupError(failure)


async def _describe(settings: Settings, database: Database) -> str:
    """Say which database this is, and how many games it holds. A URL's password is left out."""
    counts = sa.select(sa.func.count(), sa.func.count(tables.c.open_channel_id))
    ((games, still_open),) = await database.read(counts)
    if database.is_postgres:
        place = sa.text("SELECT current_database(), host(inet_server_addr())")
        ((name, host),) = await database.read(place)
        which = f"the PostgreSQL database {name} at {host or 'a local socket'}"
    else:
        which = str(await asyncio.to_thread(Path(settings.database).resolve))
    return f"{which}; games stored: {games:,}, of which open: {still_open:,}"
