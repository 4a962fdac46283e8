"""Making a thread, under a plain name if Discord refuses the first."""

from dataclasses import dataclass

import discord

from bot.tables.parts import Pace, is_slow
from bot.tables.service import Opening
from cogs.delivery.refusals import NO_PERMISSION, RefusalLog, is_unusual, may_be_about_form
from cogs.delivery.transport import Transport
from games.words import in_language, tr

PATIENCE = 15.0  # Discord can take minutes. A game that the bot arranged waits this many seconds.
_DAY, _WEEK = 1440, 10080  # These are in minutes.


def idle_minutes_for(pace: Pace) -> int:
    """Return how long a game's thread may be quiet, so that it outlasts any one turn."""
    return _WEEK if is_slow(pace) else _DAY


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

    async def make_for(self, channel_id: int, opening: Opening, idle_minutes: int) -> int:
        game, host = opening.rules.name, opening.seats[opening.host].name
        with in_language(opening.language):
            name = tr("{game} with {name}", game=game, name=host)
        return await self.make(channel_id, name, game, idle_minutes)

    async def _make(self, channel_id: int, name: str, idle_minutes: int) -> int:
        try:
            return await self.transport.start_thread(channel_id, name, idle_minutes)
        except discord.HTTPException as error:
            if is_unusual(error):
                self.log.note(error, "a new thread")
            raise
