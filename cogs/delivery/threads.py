"""Making a thread, under a plain name if Discord refuses the first."""

from dataclasses import dataclass

import discord

from cogs.delivery.refusals import NO_PERMISSION, RefusalLog, is_unusual, may_be_about_form
from cogs.delivery.transport import Transport


@dataclass(frozen=True)
class ThreadMaker:
    transport: Transport
    log: RefusalLog

    async def make(self, channel_id: int, name: str, plain_name: str, idle_minutes: int) -> int:
        """`plain_name` holds nobody's name. The thread is archived once it is idle that long."""
        try:
            return await self._make(channel_id, name, idle_minutes)
        except discord.HTTPException as error:
            if not may_be_about_form(error) or error.code in NO_PERMISSION:
                raise
        return await self._make(channel_id, plain_name, idle_minutes)

    async def _make(self, channel_id: int, name: str, idle_minutes: int) -> int:
        try:
            return await self.transport.start_thread(channel_id, name, idle_minutes)
        except discord.HTTPException as error:
            if is_unusual(error):
                self.log.note(error, "a new thread")
            raise
