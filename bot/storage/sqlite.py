"""SQLAlchemy's engines for a SQLite file. None of them touches the disk from the event loop.

A single statement runs whole in a thread. Through the asyncio engine it would cost twice the CPU,
and keep every other write waiting for eight rounds of the event loop. That engine serves
transactions, whose callers await between statements.
"""

import asyncio
import threading
from collections.abc import AsyncIterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, closing
from typing import Any

import sqlalchemy as sa
from sqlalchemy.engine.interfaces import DBAPIConnection
from sqlalchemy.ext.asyncio import AsyncConnection, create_async_engine

_READERS = 2
_PRAGMAS = (
    "busy_timeout = 2000",
    "foreign_keys = ON",
    "secure_delete = ON",
    "synchronous = FULL",
    "fullfsync = ON",  # On macOS, a plain fsync leaves the data in the drive's cache.
)


class SQLite:
    """Writes queue for one thread, in order. Reads have threads of their own."""

    def __init__(self, path: str, engine_options: Mapping[str, Any]) -> None:
        url = sa.URL.create("sqlite", database=path)
        engine_options = {**engine_options, "max_overflow": 0}
        self._engine = sa.create_engine(url, pool_size=_READERS + 2, **engine_options)
        self._kept: dict[tuple[int, bool], sa.Connection] = {}
        self._async_engine = create_async_engine(
            url.set(drivername="sqlite+aiosqlite"), pool_size=1, **engine_options
        )
        for engine in (self._engine, self._async_engine.sync_engine):
            sa.event.listen(engine, "connect", _set_pragmas)
        self._read_threads = ThreadPoolExecutor(_READERS, "sqlite-read")
        self._write_thread = ThreadPoolExecutor(1, "sqlite-write")

    async def read(
        self, query: sa.Executable, values: Mapping[str, Any] | None, in_order: bool
    ) -> Sequence[sa.Row[*tuple[Any, ...]]]:
        return await asyncio.get_running_loop().run_in_executor(
            self._write_thread if in_order else self._read_threads,
            lambda: self._connection(flush=False).execute(query, values).all(),
        )

    async def write(
        self, statement: sa.Executable, values: Mapping[str, Any] | None, flush: bool
    ) -> int:
        def run() -> int:
            with self._connection(flush).execute(statement, values) as result:
                return result.rowcount

        return await asyncio.get_running_loop().run_in_executor(self._write_thread, run)

    def _connection(self, flush: bool) -> sa.Connection:
        """Each thread keeps its connections, since borrowing one costs as much as a statement."""
        key = threading.get_ident(), flush
        if key not in self._kept or self._kept[key].invalidated:
            connection = self._engine.connect()
            connection.exec_driver_sql(f"PRAGMA synchronous = {'FULL' if flush else 'NORMAL'}")
            self._kept[key] = connection
        return self._kept[key]

    @asynccontextmanager
    async def connection(self) -> AsyncIterator[AsyncConnection]:
        """Take a place in the queue of writes, and keep later ones waiting until the block ends."""
        finished = threading.Event()
        try:
            earlier_writes = asyncio.wrap_future(self._write_thread.submit(lambda: None))
            self._write_thread.submit(finished.wait)
            await earlier_writes
            async with self._async_engine.connect() as connection:
                yield connection
        finally:
            finished.set()

    async def close(self) -> None:
        """Wait for the work that is queued, and then close every connection."""

        def finish() -> None:
            self._write_thread.shutdown()
            self._read_threads.shutdown()
            for connection in self._kept.values():
                connection.close()
            self._engine.dispose()

        await asyncio.to_thread(finish)
        await self._async_engine.dispose()


def _set_pragmas(connection: DBAPIConnection, record: object) -> None:
    with closing(connection.cursor()) as cursor:
        for pragma in _PRAGMAS:
            cursor.execute(f"PRAGMA {pragma}")
