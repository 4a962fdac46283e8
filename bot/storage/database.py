"""Connections and transactions. SQLite has one writing connection, and readers beside it."""

import logging
import sqlite3
from collections.abc import AsyncIterator, Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractAsyncContextManager, asynccontextmanager, contextmanager
from functools import partial
from typing import Any

import aiosqlite
import sqlalchemy as sa
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.ext.asyncio import AsyncConnection, AsyncEngine, create_async_engine

from bot import metrics
from bot.errors import StorageError, UncertainWriteError
from bot.pasted import is_postgres
from bot.storage import sqlite_driver
from bot.storage.prepared import Prepared, driver_of
from bot.storage.turns import Turns

log = logging.getLogger(__name__)

Values = Mapping[str, Any]

_WAIT_FOR_READERS_MS = 100  # enough for the bot's own; every write waits meanwhile


def _engine(url: sa.URL, connections: int, **more: Any) -> AsyncEngine:
    return create_async_engine(
        url,
        # Most writes are one statement, which is its own transaction; the rest say BEGIN.
        isolation_level="AUTOCOMMIT",
        pool_reset_on_return=None,
        skip_autocommit_rollback=True,
        pool_size=connections,
        max_overflow=0,
        hide_parameters=True,  # they hold hands and tokens
        **more,
    )


def _sqlite_engine(path: str, connections: int) -> AsyncEngine:
    url = sa.URL.create("sqlite+aiosqlite", database=path)
    return _engine(url, connections, async_creator=partial(sqlite_driver.connect, path))


class Database:
    def __init__(self, address: str, prompt: bool = False) -> None:
        """`prompt` is for the running bot, which gives up on a statement that gets no reply."""
        self.is_postgres = is_postgres(address)
        self._errors: tuple[type[Exception], ...] = (
            sa.exc.DBAPIError,
            sa.exc.TimeoutError,
            sqlite3.Error,
            OSError,
        )
        if self.is_postgres:
            from bot.storage import postgres_driver  # it needs an extra

            self._postgres = postgres_driver.PostgresDriver(address, _engine, prompt)
            self._writer = self._readers = self._postgres.engine
            self._errors += postgres_driver.ERRORS
        else:
            self._writer, self._readers = _sqlite_engine(address, 1), _sqlite_engine(address, 2)
        self._kept: AsyncConnection | None = None
        self._turns = Turns()
        self.on_failure: Callable[[], None] = lambda: None
        self.log_failures = prompt  # a failure to open is reported once, by the opener

    async def close(self) -> None:
        async with self._turns.alone():  # after any statement under way
            await self._give_back()
        if self.is_postgres:
            await self._postgres.close()
        await self._readers.dispose()
        await self._writer.dispose()

    def insert(self, table: sa.Table) -> postgresql.Insert | sqlite.Insert:
        """An INSERT that can take ON CONFLICT."""
        return postgresql.insert(table) if self.is_postgres else sqlite.insert(table)

    async def read(
        self, query: sa.Executable, values: Values | None = None
    ) -> Sequence[sa.Row[*tuple[Any, ...]]]:
        with self.failures():
            async with self._borrowed() as connection:
                return (await connection.execute(query, values)).all()

    async def scalar(self, query: sa.Executable) -> Any:
        rows = await self.read(query)
        return rows[0][0] if rows else None

    async def write(self, statement: sa.Executable, values: Values | None = None) -> int:
        """Run one statement, and count the rows it changed."""
        async with self.connection() as connection:
            with self.failures(committing=connection):
                return (await connection.execute(statement, values)).rowcount

    async def read_prepared(self, query: Prepared, values: Values) -> Iterable[Sequence[Any]]:
        rows: Iterable[Sequence[Any]]
        with self.failures():
            if self.is_postgres:
                async with self._borrowed() as used, self._postgres.directly(used) as driver:
                    rows = await driver.fetch(*query.postgres(values))
            else:
                async with self._sqlite() as sqlite_connection:
                    rows = await sqlite_connection.execute_fetchall(query.sqlite, values)
        return rows

    async def write_prepared(self, update: Prepared, values: Values) -> int:
        """Gives the count of rows changed."""
        if not self.is_postgres:
            with self.failures():
                async with self._sqlite() as sqlite_connection:
                    return (await sqlite_connection.execute(update.sqlite, values)).rowcount
        async with self.connection() as used:
            with self.failures(committing=used):
                async with self._postgres.directly(used) as driver:
                    status = await driver.execute(*update.postgres(values))
        return int(status.removeprefix("UPDATE "))

    @asynccontextmanager
    async def _sqlite(self) -> AsyncIterator[aiosqlite.Connection]:
        """The writing connection, for one statement. These end in the order they began."""
        while True:
            async with self._turns.shared():
                if self._kept and not self._kept.invalidated:
                    yield driver_of(self._kept)
                    return
            async with self.connection():  # which opens it afresh
                pass

    @asynccontextmanager
    async def transaction(self) -> AsyncIterator[AsyncConnection]:
        async with self.connection() as connection:
            try:
                await connection.exec_driver_sql("BEGIN" if self.is_postgres else "BEGIN IMMEDIATE")
                yield connection
                with self.failures(committing=connection):
                    await connection.exec_driver_sql("COMMIT")
            except BaseException:
                # Closing rolls back for certain, even after a cancellation or a full disk.
                await connection.invalidate()
                raise

    @asynccontextmanager
    async def connection(self) -> AsyncIterator[AsyncConnection]:
        """One that may write. SQLite's is kept out of the pool, which saves a third of a write."""
        with self.failures():
            if self.is_postgres:
                async with self._borrowed() as connection:
                    yield connection
                return
            async with self._turns.alone():
                if self._kept is None or self._kept.invalidated:
                    await self._give_back()
                    self._kept = await self._writer.connect()
                yield self._kept

    async def flush_deleted(self) -> bool:
        """Empty SQLite's log of deleted rows. False while a reader, such as a backup, holds it."""
        if self.is_postgres:
            return True
        async with self.connection() as connection:
            usual = await connection.scalar(sa.text("PRAGMA busy_timeout"))
            try:
                await connection.exec_driver_sql(f"PRAGMA busy_timeout = {_WAIT_FOR_READERS_MS}")
                return not await connection.scalar(sa.text("PRAGMA wal_checkpoint(TRUNCATE)"))
            finally:
                if not connection.invalidated:
                    await connection.exec_driver_sql(f"PRAGMA busy_timeout = {usual}")

    async def _give_back(self) -> None:
        kept, self._kept = self._kept, None
        if kept:
            await kept.close()

    def _borrowed(self) -> AbstractAsyncContextManager[AsyncConnection]:
        return self._postgres.borrowed() if self.is_postgres else self._readers.connect()

    async def session(self) -> AsyncConnection:
        """A connection for the caller to close. SQLite's is for reading."""
        return await (self._postgres.connect() if self.is_postgres else self._readers.connect())

    @contextmanager
    def failures(self, committing: AsyncConnection | None = None) -> Iterator[None]:
        """Turn the driver's errors into ours. A commit whose connection died may have landed."""
        try:
            yield
        except self._errors as error:
            # Later lines can quote a whole row.
            cause = str(getattr(error, "orig", error)).partition("\n")[0] or type(error).__name__
            if self.is_postgres and isinstance(error, TimeoutError):
                cause = "the server does not answer"
                self._postgres.went_silent()
            metrics.STORAGE_FAILURES.inc()
            self.on_failure()
            if self.log_failures:
                log.warning("the database failed: %s", cause)
            uncertain = self.is_postgres and committing is not None and committing.invalidated
            raise (UncertainWriteError if uncertain else StorageError)(cause) from None
