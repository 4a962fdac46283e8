"""SQLAlchemy's engine for PostgreSQL, set up so that nothing waits long for a silent server."""

import asyncio
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import asynccontextmanager
from functools import lru_cache
from typing import Any, cast

import sqlalchemy as sa
from sqlalchemy.dialects import postgresql
from sqlalchemy.ext.asyncio import AsyncConnection, create_async_engine

from bot.errors import SetupError

try:
    import psycopg
except ImportError:
    raise SetupError("For PostgreSQL, install Birdtable with its postgres extra.") from None

from bot.storage.postgres_link import Link
from bot.storage.postgres_pooler import refuse_pooler
from bot.storage.postgres_session import Session
from bot.storage.postgres_url import read_url

ERRORS = (psycopg.Error,)  # The driver raises these where it is used without SQLAlchemy.
REPLY_SECONDS = 6.0
CONNECTIONS = 8
_POOLED = CONNECTIONS - 1  # The cluster's session is the last one.


class Postgres:
    insert = staticmethod(postgresql.insert)

    def __init__(
        self, address: str, engine_options: Mapping[str, Any], limit_statements: bool
    ) -> None:
        """Connecting always has a time limit. With `limit_statements`, each statement has too."""
        self._url, self._limit_statements = read_url(address), limit_statements
        self._engine = create_async_engine(
            "postgresql+psycopg://",
            async_creator=self._open_link,
            poolclass=sa.NullPool,  # Going to its pool would cost as much as a statement.
            use_native_hstore=False,
            execution_options={"preserve_rowcount": True},  # An INSERT's count is otherwise lost.
            **engine_options,
        )
        self._idle: list[AsyncConnection] = []
        self._slots = asyncio.Semaphore(_POOLED)
        self._checking, self._checked = asyncio.Lock(), False
        self._probe: asyncio.Task[None] | None = None
        self._closing = False
        self._compile = lru_cache(maxsize=128)(self._compile_anew)

    async def _open_link(self) -> Link:
        link = await Link.open(self._url, REPLY_SECONDS, self._limit_statements)
        await link.configure(self._url.settings)
        return link

    async def _admit(self) -> None:
        """Refuse a silent server at once. At the first use, refuse an unfit pooler."""
        async with self._checking:
            if self._is_silent:
                raise TimeoutError  # Otherwise each caller in the queue would wait out the limit.
            if not self._checked:
                await refuse_pooler(lambda: Link.open(self._url, REPLY_SECONDS, True))
                self._checked = True

    async def session(self, on_notification: Callable[[str, str], None]) -> Session:
        await self._admit()
        return Session(await self._open_link(), on_notification)

    @asynccontextmanager
    async def connection(self) -> AsyncIterator[AsyncConnection]:
        """The wait for a free connection has no time limit: it shows a crowd, not silence."""
        async with self._slots:
            await self._admit()
            connection = await self._borrow()
            try:
                yield connection
            except BaseException:
                await connection.close()
                raise
            if self._closing or connection.invalidated:
                await connection.close()
            else:
                self._idle.append(connection)

    async def execute_prebuilt(
        self, connection: AsyncConnection, statement: sa.Executable, values: Mapping[str, Any]
    ) -> psycopg.AsyncCursor[Any]:
        """Give a statement straight to the driver, since SQLAlchemy would add much to its cost.

        The values are not converted, so they must be plain text, numbers or booleans.
        """
        compiled, link = self._compile(statement, tuple(values)), _link_of(connection)
        try:
            return await link.run(compiled.string, compiled.construct_params(values))
        finally:
            if link.closed:
                await connection.invalidate()

    def _compile_anew(self, statement: sa.ClauseElement, names: tuple[str, ...]) -> sa.Compiled:
        return statement.compile(dialect=self._engine.dialect, column_keys=list(names))

    async def _borrow(self) -> AsyncConnection:
        while self._idle:
            connection = self._idle.pop()
            # If a dead one were used, then a write that was never sent would be called uncertain.
            if not _link_of(connection).was_dropped():
                return connection
            await connection.close()
        return await self._connect()

    async def _close_idle(self) -> None:
        while self._idle:
            await self._idle.pop().close()

    @property
    def _is_silent(self) -> bool:
        return self._probe is not None and not self._probe.done()

    async def _connect(self) -> AsyncConnection:
        async with asyncio.timeout(REPLY_SECONDS):
            return await self._engine.connect()

    def went_silent(self) -> None:
        """Refuse every use until the server is heard from again."""
        if self._checked and not self._closing and not self._is_silent:
            self._probe = asyncio.create_task(self._wait_for_a_reply())

    async def _wait_for_a_reply(self) -> None:
        await self._close_idle()  # If one timed out, then the others would probably do the same.
        while True:
            try:
                connection = await self._connect()
                try:
                    await connection.exec_driver_sql("SELECT 1")
                finally:
                    await connection.close()
            except TimeoutError:
                await asyncio.sleep(0.1)
                continue
            except (sa.exc.SQLAlchemyError, OSError, *ERRORS):
                pass  # A refusal is a reply, and keeps nobody waiting.
            return

    async def close(self) -> None:
        self._closing = True
        if self._probe:
            self._probe.cancel()
            await asyncio.wait([self._probe])
        await self._close_idle()
        await self._engine.dispose()


def _link_of(connection: AsyncConnection) -> Link:
    return cast(Link, cast(sa.Connection, connection.sync_connection).connection.driver_connection)
