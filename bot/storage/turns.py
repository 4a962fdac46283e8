"""Taking turns at SQLite's one writing connection."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager


class Turns:
    """A transaction has it alone. Single statements queue in the driver's thread, side by side.

    Behind a plain lock, each would wait for rounds of the event loop, which a crowd makes long.
    """

    def __init__(self) -> None:
        self._alone = asyncio.Lock()
        self._open, self._empty = asyncio.Event(), asyncio.Event()
        self._open.set()
        self._sharing = self._waiting = 0

    @asynccontextmanager
    async def alone(self) -> AsyncIterator[None]:
        async with self._alone:
            if self._waiting:  # those that the last turn kept waiting go first
                await asyncio.sleep(0)
            self._open.clear()
            try:
                while self._sharing:
                    self._empty.clear()
                    await self._empty.wait()
                yield
            finally:
                self._open.set()

    @asynccontextmanager
    async def shared(self) -> AsyncIterator[None]:
        self._waiting += 1
        try:
            while not self._open.is_set():
                await self._open.wait()
        finally:
            self._waiting -= 1
        self._sharing += 1
        try:
            yield
        finally:
            self._sharing -= 1
            if not self._sharing:
                self._empty.set()
