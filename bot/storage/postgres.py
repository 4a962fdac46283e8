"""SQLAlchemy's engine for PostgreSQL, set up so that nothing waits long for a silent server."""

import asyncio
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import asynccontextmanager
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
            pool_size=_POOLED,
            pool_use_lifo=True,
            use_native_hstore=False,
            execution_options={"preserve_rowcount": True},  # An INSERT's count is otherwise lost.
            **engine_options,
        )
        self._idle: list[tuple[AsyncConnection, Link]] = []
        self._slots = asyncio.Semaphore(_POOLED)
        self._checking, self._checked = asyncio.Lock(), False
        self._probe: asyncio.Task[None] | None = None
        self._closing = False
        sa.event.listen(self._engine.sync_engine, "checkout", _replace_if_dropped)
        sa.event.listen(self._engine.sync_engine, "handle_error", _renew_pool_if_silent)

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
            connection, link = await self._borrow()
            try:
                yield connection
            except BaseException:
                await self._give_back(connection)
                raise
            if self._closing or connection.invalidated:
                await self._give_back(connection)
            else:
                self._idle.append((connection, link))

    async def _borrow(self) -> tuple[AsyncConnection, Link]:
        """Idle connections are kept, since going to the pool costs as much as a statement."""
        while self._idle:
            connection, link = self._idle.pop()
            if not link.was_dropped():
                return connection, link
            await connection.invalidate()
            await connection.close()
        connection = await self._connect()
        return connection, cast(Link, (await connection.get_raw_connection()).driver_connection)

    async def _give_back(self, connection: AsyncConnection) -> None:
        if self._closing:  # No pool is left to close it later.
            await connection.invalidate()
        await connection.close()

    async def _give_back_idle(self) -> None:
        while self._idle:
            await self._give_back(self._idle.pop()[0])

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
        await self._give_back_idle()  # The pool then renews them.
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
        await self._give_back_idle()
        await self._engine.dispose()


def _replace_if_dropped(connection: Any, record: object, proxy: object) -> None:
    """Replace a dead connection before use, or a write never sent would be called uncertain."""
    if connection.driver_connection.was_dropped():
        raise sa.exc.DisconnectionError


def _renew_pool_if_silent(context: sa.engine.ExceptionContext) -> None:
    """If one connection timed out, then the others would probably each do the same."""
    if isinstance(context.original_exception, TimeoutError):
        context.is_disconnect = context.invalidate_pool_on_disconnect = True
