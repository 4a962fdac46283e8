"""One trip to the database for all who wait, since a busy event loop makes every trip slow."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import AbstractAsyncContextManager
from typing import Generic, TypeVar

Connection = TypeVar("Connection")
Item = TypeVar("Item")
Result = TypeVar("Result")


class Batches(Generic[Connection, Item, Result]):
    def __init__(
        self,
        turn: Callable[[], AbstractAsyncContextManager[Connection]],
        run: Callable[[Connection, list[Item]], Awaitable[Result]],
    ) -> None:
        self._turn, self._run = turn, run
        self._waiting: tuple[list[Item], asyncio.Task[Result]] | None = None

    async def join(self, item: Item) -> Result:
        """Add to the batch that waits for its turn, and get that whole batch's result."""
        if self._waiting is None:
            items: list[Item] = []
            self._waiting = items, asyncio.create_task(self._send(items))
        self._waiting[0].append(item)
        return await asyncio.shield(self._waiting[1])

    async def _send(self, items: list[Item]) -> Result:
        try:
            async with self._turn() as connection:
                self._waiting = None
                return await self._run(connection, items)
        finally:
            if self._waiting and self._waiting[0] is items:  # it failed before its turn
                self._waiting = None
