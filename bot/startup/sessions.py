"""Discord's limits on new gateway sessions: so many a day, and one every five seconds."""

import asyncio
import logging
from math import ceil

import sqlalchemy as sa

from bot.errors import StorageError
from bot.storage.database import Database
from bot.storage.schema import notes

log = logging.getLogger(__name__)

_FEW = 100
_SPARE = 10  # These sessions are kept for reconnections, and for other processes that are starting.
_IDENTIFY_GAP = 5.5
_LOOK_AGAIN = 0.5


def pause_before_connecting(remaining: int, reset_in: float, shards: int) -> float:
    """Spread the last sessions over the rest of the day, since running out resets the token."""
    if remaining - shards >= _FEW:
        return 0.0
    return reset_in * shards / max(remaining - _SPARE, shards)


async def wait_for_sessions(remaining: int, reset_in: float, shards: int) -> None:
    if pause := pause_before_connecting(remaining, reset_in, shards):
        log.warning(
            "only %d of today's connections to Discord are left, and using them up resets the "
            "token: waiting %d min. Something may be restarting the bot in a loop",
            remaining,
            ceil(pause / 60),
        )
        await asyncio.sleep(pause)


async def wait_to_identify(database: Database) -> None:
    """Wait for this process's turn to identify. PostgreSQL's clock spaces out the turns."""
    now = sa.cast(sa.extract("epoch", sa.func.clock_timestamp()), sa.Double)
    stamp = sa.cast(now, sa.Text)
    take_turn = (
        database.insert(notes)
        .values(name="identified", value=stamp)
        .on_conflict_do_update(
            index_elements=["name"],
            set_={"value": stamp},
            # The gap counts in either direction, in case the clock was put back.
            where=sa.func.abs(now - sa.cast(notes.c.value, sa.Double)) >= _IDENTIFY_GAP,
        )
    )
    try:
        while not await database.write(take_turn):  # noqa: ASYNC110  (another process decides)
            await asyncio.sleep(_LOOK_AGAIN)
    except StorageError:  # Sleeping still spaces out this process's own shards.
        await asyncio.sleep(_IDENTIFY_GAP)
