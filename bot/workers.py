"""Thinking, kept off the event loop."""

import asyncio
import logging
import secrets
from functools import partial

from bot.pool import BusyError, Pool
from games import coach, computers
from games.match import Match
from games.registry import GAMES

log = logging.getLogger(__name__)

# Taps come before thinking. The patience allows for compiling the search after an install.
_ThinkingPool = partial(Pool, queue=8, patience=120.0, niceness=10)


def _effort(pool: Pool) -> float:
    """The longer the queue, the less each job thinks."""
    return 1 / (1 + pool.waiting)


class Workers:
    def __init__(self, size: int) -> None:
        self._moves = _ThinkingPool("thinking", size)
        # Apart, so that a review holds up no game.
        self._reviews = _ThinkingPool("reviewing", min(size, 1))

    async def warm_up(self) -> None:
        try:
            await self._moves.run(partial(computers.warm_up, tuple(GAMES.values())))
        except BusyError:
            log.warning("the search will be prepared at its first use instead")

    async def choose(self, match: Match, seat: int, level: computers.Level) -> str:
        """A move, come what may: without a worker, hard plays this one as medium."""
        think = partial(computers.choose, match.game.id, match.view(seat), match.events_for(seat))
        if level == "hard":
            for _ in range(2):
                try:
                    return await self._moves.run(
                        partial(think, level, _seed(), _effort(self._moves))
                    )
                except BusyError:
                    continue
            level = "medium"
        # These take a millisecond or so, and must not queue behind searches.
        return await asyncio.to_thread(think, level, _seed())

    async def advise(self, match: Match, seat: int) -> str:
        knowledge = (match.game, match.view(seat), match.events_for(seat))
        return await self._moves.run(
            partial(computers.choose_move, *knowledge, "hard", _seed(), _effort(self._moves))
        )

    async def review(self, match: Match, seat: int) -> coach.Review:
        # A fixed seed, so that asking twice gives the same review.
        return await self._reviews.run(
            partial(coach.review, match, seat, 0, _effort(self._reviews))
        )

    async def close(self) -> None:
        await self._moves.close()
        await self._reviews.close()


def _seed() -> int:
    return secrets.randbits(31)
