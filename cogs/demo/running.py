"""The life of the demo's process, from the welcome to a clean stop."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from bot.signals import until_stopped
from bot.workers.pool import BusyError
from bot.workers.thinking import Workers
from cogs.demo.page import open_page
from cogs.demo.stage import open_stage
from games import coach
from games.match import Match
from games.registry import GAMES

_NOBODY = 0


async def run_demo(game: str | None, announce: Callable[[str], None]) -> None:
    """Serve until a signal comes, or the page ends the session."""
    with until_stopped():
        async with open_stage() as stage:
            await (stage.deal(game) if game else stage.welcome())
            async with open_page(stage) as page:
                announce(page.url)
                warming = asyncio.create_task(_warm_up(stage.services.workers))
                try:
                    await page.wait_closed()
                finally:
                    warming.cancel()
                    await asyncio.gather(warming, return_exceptions=True)


async def _warm_up(workers: Workers) -> None:
    """After an install the search takes longer to compile than the page waits for an answer."""
    with suppress(BusyError):
        for game in GAMES.values():
            opening = Match.deal(game, [0] * game.min_players)
            seat, played = opening.state.to_act or 0, opening.play(opening.legal[0])
            job = partial(coach.review, played, seat, seed=0, effort=0.01)
            await workers.study(_NOBODY, job)
    await workers.warm_up(GAMES.values())
