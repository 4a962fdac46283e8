"""aiosqlite with one trip to its thread for each statement.

SQLAlchemy would make up to four: for a cursor, to execute, to fetch and to close. Each trip waits
for a round of the event loop, so on a busy bot they capped the moves stored a second.
"""

import sqlite3
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any, Self

import aiosqlite

_PRAGMAS = (
    "PRAGMA busy_timeout = 2000; PRAGMA foreign_keys = ON; "
    "PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON"
)


class _Cursor:
    """Holds a statement's whole outcome, fetched on the trip that ran it."""

    description: Any = None
    rowcount = -1
    lastrowid: int | None = None

    def __init__(
        self, connection: sqlite3.Connection, trip: Callable[..., Awaitable[None]]
    ) -> None:
        self._connection, self._trip = connection, trip
        self._rows: list[Any] = []

    async def __aenter__(self) -> Self:
        return self

    def _run(self, method: Callable[..., sqlite3.Cursor], sql: str, parameters: Any) -> None:
        cursor = method(sql, parameters)
        self._rows = cursor.fetchall()
        self.description, self.rowcount = cursor.description, cursor.rowcount
        self.lastrowid = cursor.lastrowid

    async def execute(self, sql: str, parameters: Any = ()) -> None:
        await self._trip(self._run, self._connection.execute, sql, parameters)

    async def executemany(self, sql: str, parameters: Any) -> None:
        await self._trip(self._run, self._connection.executemany, sql, parameters)

    async def fetchall(self) -> list[Any]:
        return self._rows

    async def close(self) -> None:
        """The real cursor never left the thread."""


class _Connection(aiosqlite.Connection):
    def cursor(self) -> Any:
        return _Cursor(self._conn, self._execute)


async def connect(path: str) -> aiosqlite.Connection:
    opening = partial(sqlite3.connect, path, check_same_thread=False)
    connection = await _Connection(opening, iter_chunk_size=64)
    try:
        await connection.executescript(_PRAGMAS)
    except BaseException:
        await connection.close()
        raise
    return connection
