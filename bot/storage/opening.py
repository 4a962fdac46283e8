"""Opening a database: the process lock, the version check and migrations."""

import re
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import ExitStack, asynccontextmanager, contextmanager
from pathlib import Path

import filelock
import sqlalchemy as sa

from bot.errors import InUseError, SetupError, StorageError
from bot.pasted import is_postgres
from bot.storage.database import Database
from bot.storage.schema import REVISIONS
from bot.tasks import run_to_end

_MIGRATION_LOCK = 0x42495244
# An option that libpq lacks is taken for a server setting, and the server or its pooler says this.
_UNKNOWN_OPTION = re.compile("unrecognized configuration parameter|unsupported startup parameter")


def unusable(address: str, cause: str | None) -> SetupError:
    if is_postgres(address):
        if cause and _UNKNOWN_OPTION.search(cause):
            return SetupError(
                f"Remove the option that the driver lacks from the database URL ({cause})."
            )
        return SetupError(f"Check the PostgreSQL URL and that its server is running ({cause}).")
    return SetupError(
        f"Cannot use the database {address} ({cause}): set BIRDTABLE_DATABASE to a Birdtable "
        "database, or a new file, in a folder that exists and that this user may write to."
    )


@contextmanager
def process_lock(address: str) -> Iterator[None]:
    """Hold a SQLite file for this process. The system lets go however the process ends."""
    with ExitStack() as stack:
        if not is_postgres(address):
            path = Path(address).resolve()
            try:
                if not path.parent.is_dir() or path.is_dir():
                    raise unusable(address, "it is a folder" if path.is_dir() else "no such folder")
                stack.enter_context(filelock.FileLock(f"{path}.lock", timeout=0))
            except filelock.Timeout:
                raise InUseError(f"Another Birdtable is using {address}: stop it first.") from None
            except OSError as error:
                raise unusable(address, error.strerror) from None
        yield


@asynccontextmanager
async def connect(
    address: str, serving: bool = False, on_failure: Callable[[], None] = lambda: None
) -> AsyncIterator[Database]:
    """Open the database as it is. A failure that escapes becomes advice for the operator."""
    database = Database(address, serving, on_failure)
    try:
        yield database
    except StorageError as error:
        raise unusable(address, error.cause) from None
    finally:
        await database.close()


@asynccontextmanager
async def open_database(
    address: str,
    on_failure: Callable[[], None] = lambda: None,
    prepare: Callable[[Database], Awaitable[None]] | None = None,
) -> AsyncIterator[Database]:
    """Open the database for the running bot: lock it if it is a file, and bring it up to date.

    `prepare` does that in place of a plain migration, before anything has touched the database.
    `on_failure` is called whenever a read or a write fails after that.
    """
    with process_lock(address):
        async with connect(address, serving=True, on_failure=on_failure) as database:
            await (prepare(database) if prepare else migrate_at(address))
            yield database


async def migrate_at(address: str) -> None:
    async with connect(address) as database:  # This connection has no time limit.
        await migrate(database)


def migration_failure(address: str) -> str | None:
    """Migrate as a worker's job, which can tell why it failed only by returning that."""
    try:
        run_to_end(migrate_at(address))
    except SetupError as error:
        return str(error)
    return None


async def revision(database: Database) -> str | None:
    """Return the schema's revision, or None if it has none. Raise SetupError if it is too new."""
    async with database.connection() as connection:
        if not await connection.run_sync(lambda c: sa.inspect(c).has_table("alembic_version")):
            return None
        found = await connection.scalar(sa.text("SELECT version_num FROM alembic_version"))
    return None if found is None else known_revision(found)


def known_revision(found: str) -> str:
    if found not in REVISIONS:
        raise SetupError("The database is from a newer Birdtable: upgrade Birdtable to use it.")
    return found


async def migrate(database: Database, target: str = REVISIONS[-1]) -> None:
    found = await revision(database)
    if not database.is_postgres:
        await database.write(sa.text("PRAGMA journal_mode = WAL"))
    async with database.transaction() as connection:
        if found == target:  # This write finds a read-only database before the first move does.
            await connection.execute(
                sa.text("UPDATE alembic_version SET version_num = version_num")
            )
            return
        if database.is_postgres:
            await connection.execute(sa.select(sa.func.pg_advisory_xact_lock(_MIGRATION_LOCK)))
        await connection.run_sync(_upgrade, target)


def _upgrade(connection: sa.Connection, target: str) -> None:
    from alembic import command, config  # Alembic is slow to import, and seldom needed.

    scripts = str(Path(__file__).with_name("migrations")).replace("%", "%%")
    alembic = config.Config(attributes={"connection": connection})
    alembic.set_main_option("script_location", scripts)
    command.upgrade(alembic, target)
