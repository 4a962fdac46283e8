"""asyncpg under SQLAlchemy, set up so that nothing waits long for a server that has gone silent."""

import asyncio
import re
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from typing import Any
from urllib.parse import urlencode
from weakref import WeakSet

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection, AsyncEngine

from bot.errors import SetupError
from bot.storage.prepared import driver_of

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
# The server then frees a vanished machine's locks in half a minute, not two hours.
_KEEPALIVE = (
    "SET tcp_keepalives_idle = 15; SET tcp_keepalives_interval = 5; SET tcp_keepalives_count = 3"
)


def _parse(address: str) -> tuple[sa.URL, str]:
    """The URL for SQLAlchemy, and a second with the options that asyncpg reads for itself."""
    if _SECOND_AT.match(address):  # the rest of the password would be looked up as a host
        raise SetupError("In the database URL, write an @ in the password as %40.")
    try:
        url = sa.make_url(address).set(drivername="postgresql+asyncpg")
    except (ValueError, sa.exc.ArgumentError):
        raise SetupError(
            "Write the database URL as postgresql://user:password@host/name."
        ) from None
    options = {name: value for name, value in url.query.items() if name not in _SQLALCHEMY_OPTIONS}
    return url.difference_update_query(options), f"postgresql://?{urlencode(options, doseq=True)}"


class PostgresDriver:
    def __init__(self, address: str, make_engine: Callable[..., AsyncEngine], prompt: bool) -> None:
        """With `prompt`, statements have a time limit as well as connecting."""
        url, dsn = _parse(address)
        arguments = {"dsn": dsn, "command_timeout": REPLY_SECONDS if prompt else None}
        try:
            self.engine = make_engine(url, CONNECTIONS, connect_args=arguments)
        except (ValueError, sa.exc.ArgumentError):
            raise SetupError("Correct the options after the ? in the database URL.") from None
        self._open: WeakSet[Any] = WeakSet()
        self._slots = asyncio.Semaphore(CONNECTIONS - 1)  # the other is the cluster's
        self._idle: list[AsyncConnection] = []
        self._probe: asyncio.Task[None] | None = None
        self._closing = False
        sa.event.listen(self.engine.sync_engine, "connect", self._opened)
        sa.event.listen(self.engine.sync_engine, "checkout", _replace_if_closed)
        sa.event.listen(self.engine.sync_engine, "handle_error", _hang_up_if_silent)

    def _opened(self, connection: Any, record: object) -> None:
        self._open.add(connection.driver_connection)
        connection.run_async(lambda driver: driver.execute(_KEEPALIVE))

    async def connect(self) -> AsyncConnection:
        if self._is_silent:
            raise TimeoutError  # at once, or those who queue would each wait out the limit
        return await self._connect()

    @asynccontextmanager
    async def borrowed(self) -> AsyncIterator[AsyncConnection]:
        """Waiting for a free one has no time limit: it shows a crowd, not a silent server.

        Sound ones stay out of the pool, whose check-out costs more than most statements.
        """
        async with self._slots:
            if self._idle and driver_of(self._idle[-1]).is_closed():
                await self._drop_idle()
            connection = self._idle.pop() if self._idle else await self.connect()
            sound = False
            try:
                yield connection
                sound = not (connection.invalidated or self._is_silent)
            finally:
                if sound:
                    self._idle.append(connection)
                else:
                    await asyncio.shield(connection.close())

    async def _drop_idle(self) -> None:
        idle, self._idle = self._idle, []
        await asyncio.shield(asyncio.gather(*map(_discard, idle)))

    @staticmethod
    @asynccontextmanager
    async def directly(connection: AsyncConnection) -> AsyncIterator[Any]:
        """Its asyncpg connection, which is given up after anything but the server's refusal."""
        driver = driver_of(connection)
        try:
            yield driver
        except BaseException as error:
            if driver.is_closed() or not isinstance(error, asyncpg.PostgresError):
                driver.terminate()
                await connection.invalidate()
            raise

    @property
    def _is_silent(self) -> bool:
        return self._probe is not None and not self._probe.done()

    async def _connect(self) -> AsyncConnection:
        try:
            async with asyncio.timeout(REPLY_SECONDS):
                return await self.engine.connect()
        except (ValueError, OverflowError) as error:  # an option's value, or a port past 65535
            raise ConnectionError(str(error)) from None

    def went_silent(self) -> None:
        """Refuse every use until the server is heard from again."""
        if not self._closing and not self._is_silent:
            self._probe = asyncio.create_task(self._wait_for_a_reply())

    async def _wait_for_a_reply(self) -> None:
        await self._drop_idle()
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
                pass  # a refusal keeps nobody waiting
            return

    async def close(self) -> None:
        self._closing = True
        if self._probe:
            self._probe.cancel()
        # All at once, as the pool would wait for each in turn.
        endings = [connection.close(timeout=1) for connection in self._open]
        await asyncio.gather(*endings, *filter(None, [self._probe]), return_exceptions=True)
        await self._drop_idle()


async def _discard(connection: AsyncConnection) -> None:
    driver_of(connection).terminate()  # saying goodbye could be a long wait
    await connection.invalidate()
    await connection.close()


def _replace_if_closed(connection: Any, record: object, proxy: object) -> None:
    """So that a write which could never have been sent is not called uncertain."""
    if connection.driver_connection.is_closed():
        raise sa.exc.DisconnectionError


def _hang_up_if_silent(context: sa.engine.ExceptionContext) -> None:
    """Saying goodbye would be another wait, and the pool's other connections are as doubtful."""
    used = context.connection
    if isinstance(context.original_exception, TimeoutError) and used and not used.invalidated:
        driver: Any = used.connection.driver_connection
        driver.terminate()
        context.is_disconnect = context.invalidate_pool_on_disconnect = True
