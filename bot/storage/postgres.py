"""SQLAlchemy's engine for PostgreSQL, set up so that nothing waits long for a silent server."""

import asyncio
import re
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from typing import Any
from urllib.parse import urlencode
from weakref import WeakSet

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection, create_async_engine

from bot.errors import SetupError

try:
    import asyncpg
except ImportError:
    raise SetupError("For PostgreSQL, install Birdtable with its postgres extra.") from None

# SQLAlchemy lets these through while connecting.
ERRORS = (asyncpg.PostgresError, asyncpg.InterfaceError, asyncpg.InternalClientError)
REPLY_SECONDS = 6.0
CONNECTIONS = 8

_SQLALCHEMY_OPTIONS = ("host", "port", "ssl", "prepared_statement_cache_size")
_SECOND_AT = re.compile(r"[^/]*//[^/:]*:[^@]*@[^=]*@")
# With these, the server frees a vanished machine's locks in half a minute, not two hours.
_KEEPALIVE = (
    "SET tcp_keepalives_idle = 15; SET tcp_keepalives_interval = 5; SET tcp_keepalives_count = 3"
)


def _parse(address: str) -> tuple[sa.URL, str]:
    """Return the URL for SQLAlchemy, and a second with the options that asyncpg reads itself."""
    if _SECOND_AT.match(address):  # The rest of the password would be looked up as a host.
        raise SetupError("In the database URL, write an @ in the password as %40.")
    try:
        url = sa.make_url(address).set(drivername="postgresql+asyncpg")
    except (ValueError, sa.exc.ArgumentError):
        raise SetupError(
            "Write the database URL as postgresql://user:password@host/name."
        ) from None
    options = {name: value for name, value in url.query.items() if name not in _SQLALCHEMY_OPTIONS}
    return url.difference_update_query(options), f"postgresql://?{urlencode(options, doseq=True)}"


class Postgres:
    def __init__(
        self, address: str, engine_options: Mapping[str, Any], limit_statements: bool
    ) -> None:
        """Connecting always has a time limit. With `limit_statements`, each statement has too."""
        url, dsn = _parse(address)
        arguments = {"dsn": dsn, "command_timeout": REPLY_SECONDS if limit_statements else None}
        try:
            self._engine = create_async_engine(
                url,
                pool_size=CONNECTIONS,
                pool_use_lifo=True,
                connect_args=arguments,
                **engine_options,
            )
        except (ValueError, sa.exc.ArgumentError):
            raise SetupError("Correct the options after the ? in the database URL.") from None
        self._open: WeakSet[Any] = WeakSet()
        self._slots = asyncio.Semaphore(CONNECTIONS - 1)  # The cluster keeps the last one.
        self._probe: asyncio.Task[None] | None = None
        self._closing = False
        sa.event.listen(self._engine.sync_engine, "connect", self._opened)
        sa.event.listen(self._engine.sync_engine, "checkout", _replace_if_closed)
        sa.event.listen(self._engine.sync_engine, "handle_error", _hang_up_if_silent)

    def _opened(self, connection: Any, record: object) -> None:
        self._open.add(connection.driver_connection)
        connection.run_async(lambda driver: driver.execute(_KEEPALIVE))

    async def connect(self) -> AsyncConnection:
        if self._is_silent:
            raise TimeoutError  # Otherwise each caller in the queue would wait out the limit.
        return await self._connect()

    @asynccontextmanager
    async def connection(self) -> AsyncIterator[AsyncConnection]:
        """The wait for a free connection has no time limit: it shows a crowd, not silence."""
        async with self._slots:
            connection = await self.connect()
            try:
                yield connection
            finally:
                await connection.close()

    @property
    def _is_silent(self) -> bool:
        return self._probe is not None and not self._probe.done()

    async def _connect(self) -> AsyncConnection:
        try:
            async with asyncio.timeout(REPLY_SECONDS):
                return await self._engine.connect()
        except (ValueError, OverflowError) as error:  # An option or the port has a bad value.
            raise ConnectionError(str(error)) from None

    def went_silent(self) -> None:
        """Refuse every use until the server is heard from again."""
        if not self._closing and not self._is_silent:
            self._probe = asyncio.create_task(self._wait_for_a_reply())

    async def _wait_for_a_reply(self) -> None:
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
        # The connections are closed together, because the pool would wait for each in turn.
        endings = [connection.close(timeout=1) for connection in self._open]
        await asyncio.gather(*endings, *filter(None, [self._probe]), return_exceptions=True)
        await self._engine.dispose()


def _replace_if_closed(connection: Any, record: object, proxy: object) -> None:
    """Replace a dead connection before use, or a write never sent would be called uncertain."""
    if connection.driver_connection.is_closed():
        raise sa.exc.DisconnectionError


def _hang_up_if_silent(context: sa.engine.ExceptionContext) -> None:
    """Drop a connection that timed out without waiting on it again, and renew the whole pool."""
    used = context.connection
    if isinstance(context.original_exception, TimeoutError) and used and not used.invalidated:
        driver: Any = used.connection.driver_connection
        driver.terminate()
        context.is_disconnect = context.invalidate_pool_on_disconnect = True
