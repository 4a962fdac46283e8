"""aiosqlite with one trip to its thread for each write, where SQLAlchemy would make three.

So a write waits for 2 rounds of a busy event loop, not 6, while every move waits for it.
"""

import sqlite3
from collections.abc import Iterable
from functools import partial
from typing import Any, Self

import aiosqlite

_PRAGMAS = (
    "PRAGMA busy_timeout = 2000; PRAGMA foreign_keys = ON; "
    "PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON"
)


class _Cursor:
    """Needs no trip to be opened or closed, as the connection's own shortcuts do both."""

    description: Any = None
    rowcount = -1
    lastrowid: int | None = None

    def __init__(self, connection: aiosqlite.Connection) -> None:
        self._connection = connection
        self._rows: Iterable[sqlite3.Row] = ()

    async def __aenter__(self) -> Self:
        return self

    async def execute(self, sql: str, parameters: Any = ()) -> None:
        await self._keep(await self._connection.execute(sql, parameters))

    async def executemany(self, sql: str, parameters: Any) -> None:
        await self._keep(await self._connection.executemany(sql, parameters))

    async def _keep(self, cursor: aiosqlite.Cursor) -> None:
        self.description = cursor.description
        self._rows = await cursor.fetchall() if cursor.description else ()
        self.rowcount, self.lastrowid = cursor.rowcount, cursor.lastrowid

    async def fetchall(self) -> Iterable[sqlite3.Row]:
        return self._rows

    async def close(self) -> None:
        """A statement that has run to its end holds nothing."""


class _Connection(aiosqlite.Connection):
    def cursor(self) -> Any:
        return _Cursor(self)


async def connect(path: str) -> aiosqlite.Connection:
    opening = partial(sqlite3.connect, path, check_same_thread=False)
    connection = await _Connection(opening, iter_chunk_size=64)
    try:
        await connection.executescript(_PRAGMAS)
    except BaseException:
        await connection.close()
        raise
    return connection
