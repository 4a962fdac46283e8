"""Opening DMs slowly, since Discord quarantines a bot that opens many at once."""

import asyncio
import time
from collections import deque
from contextlib import suppress
from functools import partial

import discord

from bot.errors import StorageError
from bot.people.store import PeopleStore
from bot.tasks import Tasks
from bot.times import HOUR, MINUTE
from cogs.delivery.refusals import APPEAL, RefusalLog, is_unusual
from cogs.delivery.transport import FAILURES, Transport

_PEOPLE_REFUSED = 2  # One refusal may be about that person alone.


class DmOpener:
    def __init__(
        self, transport: Transport, people: PeopleStore, log: RefusalLog, per_minute: int
    ) -> None:
        self._transport, self._people, self._log = transport, people, log
        self._opened_at: deque[float] = deque(maxlen=per_minute)
        self._opening: dict[int, asyncio.Task[int]] = {}
        self._ahead_of_need: dict[int, None] = {}
        self._refused: dict[int, discord.HTTPException] = {}
        self._refused_at = 0.0
        self._tasks = Tasks()

    async def close(self) -> None:
        for opening in self._opening.values():
            opening.cancel()
        await self._tasks.cancel(after=0.0)

    async def channel_of(self, user_id: int) -> int:
        """Return their DM's id. If it has to be opened, that may take a while."""
        if known := await self._people.dm_channel(user_id):
            return known
        if user_id not in self._opening:
            self._opening[user_id] = asyncio.create_task(self._open(user_id))
            self._opening[user_id].add_done_callback(partial(self._opened, user_id))
        opening = self._opening[user_id]
        await asyncio.wait([opening])  # If this caller gives up, others may still be waiting.
        return opening.result()

    def _opened(self, user_id: int, opening: asyncio.Task[int]) -> None:
        del self._opening[user_id]
        if not opening.cancelled():
            opening.exception()  # Whoever waited for it may have given up.

    async def prepare(self, user_id: int) -> None:
        """Open their DM when there is room, behind any that a hand is waiting for."""
        if await self._people.dm_channel(user_id) is None:
            if not self._ahead_of_need:
                self._tasks.spawn(self._open_ahead_of_need())
            self._ahead_of_need[user_id] = None

    async def _open_ahead_of_need(self) -> None:
        while self._ahead_of_need:
            if (wait := self._wait()) > 0:
                await asyncio.sleep(wait)
                continue
            user_id = next(iter(self._ahead_of_need))
            with suppress(*FAILURES, StorageError):  # Their first hand tries again.
                if await self._people.is_known(user_id):  # They may have been forgotten since.
                    await self.channel_of(user_id)
            del self._ahead_of_need[user_id]

    def _wait(self) -> float:
        full = len(self._opened_at) == self._opened_at.maxlen
        return max(0.0, self._opened_at[0] + MINUTE - time.monotonic()) if full else 0.0

    def _unless_quarantined(self) -> None:
        if len(self._refused) >= _PEOPLE_REFUSED and time.monotonic() < self._refused_at + HOUR:
            raise next(iter(self._refused.values())).with_traceback(None)

    async def _open(self, user_id: int) -> int:
        self._unless_quarantined()
        wait = self._wait()
        self._opened_at.append(time.monotonic() + wait)
        await asyncio.sleep(wait)
        self._unless_quarantined()
        try:
            channel_id = await self._transport.open_dm(user_id)
        except discord.HTTPException as error:
            if is_unusual(error):
                self._log.note(error, "to open a DM", APPEAL)
                self._refused_at = time.monotonic()
                if len(self._refused) < _PEOPLE_REFUSED:
                    self._refused[user_id] = error
            raise
        self._refused.clear()
        await self._people.set_dm_channel(user_id, channel_id)
        return channel_id
