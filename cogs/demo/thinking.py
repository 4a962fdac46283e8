"""The demo searches in the background, because compiling outlasts the page's wait for a tap."""

import asyncio
from collections.abc import Callable, Coroutine
from contextlib import suppress
from contextvars import Context
from functools import partial
from typing import Any, TypeVar

import simcord

from bot.workers.pool import BusyError, Pool
from bot.workers.thinking import Workers
from games import coach, computers
from games.base import AnyGame
from games.match import Match
from games.registry import GAMES

T = TypeVar("T")
_COMPILING_SECONDS = 900.0


class BackgroundWorkers(Workers):
    """A tap does not wait for these searches, so the page can show that the bot is thinking."""

    env: simcord.Env

    async def best_move(self, user_id: int, match: Match, seat: int) -> str:
        return await self._in_background(super().best_move(user_id, match, seat))

    async def study(self, user_id: int, job: Callable[[], T]) -> T:
        return await self._in_background(super().study(user_id, job))

    async def review(self, user_id: int, table_id: int, match: Match, seat: int) -> coach.Review:
        return await self._in_background(super().review(user_id, table_id, match, seat))

    async def _in_background(self, work: Coroutine[Any, Any, T]) -> T:
        # simcord waits for every task that starts in the bot's context.
        task = Context().run(asyncio.create_task, work)
        result: T = await self.env.external_wait(task, reason="a search")
        return result


async def compile_searches() -> None:
    """Fill the cache on disk, in processes that nobody's hint or review has to queue for."""
    pool = Pool("compiling", len(GAMES), queue=1, timeout=_COMPILING_SECONDS, niceness=10)
    try:
        with suppress(BusyError):
            await asyncio.gather(*(pool.run(partial(_compile, game)) for game in GAMES.values()))
    finally:
        await pool.close()


def _compile(game: AnyGame) -> None:
    computers.warm_up([game])
    coach.review(Match.deal(game, [0] * game.min_players), 0, seed=0, effort=0.01)
