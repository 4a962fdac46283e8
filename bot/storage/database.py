"""Reads, writes and transactions, which work alike on SQLite and on PostgreSQL."""

import logging
import sqlite3
from collections.abc import AsyncIterator, Callable, Iterator, Mapping, Sequence
from contextlib import asynccontextmanager, contextmanager
from typing import TYPE_CHECKING, Any

import sqlalchemy as sa
from sqlalchemy.dialects import sqlite
from sqlalchemy.ext.asyncio import AsyncConnection

from bot import metrics
from bot.errors import StorageError, UncertainWriteError
from bot.pasted import is_postgres
from bot.storage.sqlite import SQLite

if TYPE_CHECKING:
    from sqlalchemy.dialects import postgresql

    from bot.storage.postgres_session import Session

log = logging.getLogger(__name__)

Values = Mapping[str, Any]

_ENGINE_OPTIONS = {
    # Most work is one statement, which needs no BEGIN, COMMIT or ROLLBACK around it.
    "isolation_level": "AUTOCOMMIT",
    "pool_reset_on_return": None,
    "skip_autocommit_rollback": True,
    "hide_parameters": True,  # Parameters hold hands and tokens.
}
# This is long enough for the bot's own reads to end. Every write waits meanwhile.
_WAIT_FOR_READERS_MS = 100


class Database:
    def __init__(
        self, address: str, serving: bool = False, on_failure: Callable[[], None] = lambda: None
    ) -> None:
        """`serving` is for the running bot, which logs failures and gives up on a silent server.

        Commands and migrations wait as long as a statement takes, and report a failure themselves.
        """
        self.is_postgres = is_postgres(address)
        self._serving, self._on_failure = serving, on_failure
        self._errors: tuple[type[Exception], ...] = (
            sa.exc.DBAPIError,
            UnicodeDecodeError,  # SQLite's message can quote a damaged schema.
            sa.exc.TimeoutError,
            sqlite3.Error,
            OSError,
        )
        if self.is_postgres:
            from bot.storage import postgres  # Its driver is an optional dependency.

            self._postgres = postgres.Postgres(address, _ENGINE_OPTIONS, limit_statements=serving)
            self._errors += postgres.ERRORS
        else:
            self._sqlite = SQLite(address, _ENGINE_OPTIONS)
        self._backend = self._postgres if self.is_postgres else self._sqlite

    async def close(self) -> None:
        await self._backend.close()

    def insert(self, table: sa.Table) -> "postgresql.Insert | sqlite.Insert":
        """Start an INSERT that can take ON CONFLICT."""
        return self._postgres.insert(table) if self.is_postgres else sqlite.insert(table)

    def upsert(self, table: sa.Table, new_row: Values, changes: Values) -> sa.Executable:
        """Insert `new_row` with `changes`. If its primary key is taken, only make the changes."""
        insert = self.insert(table).values({**new_row, **changes})
        return insert.on_conflict_do_update(index_elements=table.primary_key, set_=changes)

    async def read(
        self, query: sa.Executable, values: Values | None = None, *, in_order: bool = False
    ) -> Sequence[sa.Row[*tuple[Any, ...]]]:
        """Run one query. It waits for no write, so a write may overtake it.

        `values` is for a query that is built once and used often. It must hold plain values.

        `in_order` is for rows that will be cached. On SQLite the query then queues with the writes,
        and returns before any that began after it.
        """
        if not self.is_postgres:
            with self.failures():
                return await self._sqlite.read(query, values, in_order)
        async with self.connection() as connection:
            if values is None:
                return (await connection.execute(query)).all()
            cursor = await self._postgres.execute_prebuilt(connection, query, values)
            return await cursor.fetchall()

    async def scalar(self, query: sa.Executable) -> Any:
        rows = await self.read(query)
        return rows[0][0] if rows else None

    async def write(
        self, statement: sa.Executable, values: Values | None = None, *, flush: bool = True
    ) -> int:
        """Run one statement, wait until it is on the disk, and count the rows that it changed.

        `flush=False` is for bookkeeping that a power cut may lose. It spares SQLite's one writer
        the wait. PostgreSQL flushes regardless, since there a flush holds up no other write.
        """
        if not self.is_postgres:
            with self.failures():
                return await self._sqlite.write(statement, values, flush)
        async with self.connection() as connection:
            with self.failures(committing=connection):
                if values is None:
                    return (await connection.execute(statement)).rowcount
                cursor = await self._postgres.execute_prebuilt(connection, statement, values)
                return cursor.rowcount

    @asynccontextmanager
    async def transaction(self) -> AsyncIterator[AsyncConnection]:
        """Commit the block's statements together, and wait until they are on the disk."""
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
        """Lend a connection that commits each statement. On SQLite, other writes wait for it."""
        with self.failures():
            async with self._backend.connection() as connection:
                yield connection

    async def session(self, on_notification: Callable[[str, str], None]) -> "Session":
        """Open a PostgreSQL session that the caller keeps, and must close."""
        return await self._postgres.session(on_notification)

    async def flush_deleted(self) -> bool:
        """Empty SQLite's log of deleted rows. Return False while a reader holds on to it."""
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

    @contextmanager
    def failures(self, committing: AsyncConnection | None = None) -> Iterator[None]:
        """Turn the driver's errors into ours. A commit whose connection died may have landed."""
        try:
            yield
        except self._errors as error:
            # Only the first line is kept, because later ones can quote a whole row.
            cause = str(getattr(error, "orig", error)).partition("\n")[0] or type(error).__name__
            if self.is_postgres and isinstance(error, TimeoutError):
                cause = "the server does not answer"
                self._postgres.went_silent()
            metrics.STORAGE_FAILURES.inc()
            self._on_failure()
            if self._serving:
                log.warning("the database failed: %s", cause)
            uncertain = self.is_postgres and committing is not None and committing.invalidated
            raise (UncertainWriteError if uncertain else StorageError)(cause) from None
