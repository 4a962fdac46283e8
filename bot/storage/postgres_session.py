"""A lasting PostgreSQL session, which holds locks and hears notifications between its queries."""

import asyncio
from collections.abc import Callable
from typing import Any

import psycopg

from bot.storage.postgres_link import Link


class Session:
    def __init__(self, link: Link, on_notification: Callable[[str, str], None]) -> None:
        """`on_notification` is given the channel and the payload."""
        self._link, self._socket = link, link.fileno()
        self._on_notification = on_notification
        self._loop = asyncio.get_running_loop()
        self._turn = asyncio.Lock()
        self._queries: set[asyncio.Task[Any]] = set()
        self._listening = False
        link.add_notify_handler(lambda heard: on_notification(heard.channel, heard.payload))

    @property
    def closed(self) -> bool:
        return self._link.closed

    async def fetch_value(self, query: str, *values: Any) -> Any:
        """The query outlives a cancelled caller, because interrupting it would end the session."""
        task = asyncio.create_task(self._run(query, values))
        self._queries.add(task)
        task.add_done_callback(self._forget)
        await asyncio.wait([task])
        if task.cancelled():
            raise ConnectionError("the session was closed")
        return task.result()

    def _forget(self, task: asyncio.Task[Any]) -> None:
        self._queries.discard(task)
        if not task.cancelled():
            task.exception()  # Otherwise asyncio logs it, if the caller has gone.

    async def _run(self, query: str, values: tuple[Any, ...]) -> Any:
        async with self._turn:
            self._stop_listening()
            try:
                cursor = await self._link.run(query, values)
                row = await cursor.fetchone() if cursor.rownumber is not None else None
                return row[0] if row else None
            finally:
                self._listen()

    def _listen(self) -> None:
        """Pass on what has arrived, and wait for more. psycopg itself reads only during a query."""
        self._stop_listening()
        connection = self._link.pgconn
        try:
            connection.consume_input()
        except psycopg.OperationalError:
            return  # The link is now closed.
        self._loop.add_reader(self._socket, self._listen)
        self._listening = True
        while heard := connection.notifies():
            self._on_notification(heard.relname.decode(), heard.extra.decode())

    def _stop_listening(self) -> None:
        if self._listening:  # Otherwise the socket's number may be another's by now.
            self._loop.remove_reader(self._socket)
            self._listening = False

    async def close(self) -> None:
        for query in self._queries:
            query.cancel()
        async with self._turn:
            self._stop_listening()
            await self._link.close()
