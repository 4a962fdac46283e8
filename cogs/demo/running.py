"""The life of the demo's process, from the deal to a clean stop."""

import asyncio
from collections.abc import Callable

from bot.signals import until_stopped
from cogs.demo.page import open_page
from cogs.demo.stage import open_stage
from games.registry import GAMES


async def run_demo(game: str, announce: Callable[[str], None]) -> None:
    """Serve until a signal comes, or the page ends the session."""
    with until_stopped():
        async with open_stage() as stage:
            await stage.deal(game)
            async with open_page(stage) as page:
                announce(page.url)
                # The first hint would otherwise wait for the search to compile.
                warming = asyncio.create_task(stage.services.workers.warm_up(GAMES.values()))
                try:
                    await page.wait_closed()
                finally:
                    warming.cancel()
                    await asyncio.gather(warming, return_exceptions=True)
