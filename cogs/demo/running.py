"""The life of the demo's process, from the welcome to a clean stop."""

import asyncio
from collections.abc import Callable

from bot.startup.signals import until_stopped
from cogs.demo.page import open_page
from cogs.demo.stage import open_stage
from cogs.demo.thinking import compile_searches


async def run_demo(game: str | None, announce: Callable[[str], None]) -> None:
    """Serve until a signal comes, or the page ends the session."""
    with until_stopped():
        async with open_stage() as stage:
            await (stage.deal(game) if game else stage.welcome())
            async with open_page(stage) as page:
                announce(page.url)
                compiling = asyncio.create_task(compile_searches())
                try:
                    await page.wait_closed()
                finally:
                    compiling.cancel()
                    await asyncio.gather(compiling, return_exceptions=True)
