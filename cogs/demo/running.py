"""The life of the demo's process, from the deal to a clean stop."""

import asyncio
import signal
import sys
from collections.abc import Callable

from cogs.demo.page import open_page
from cogs.demo.stage import open_stage
from games.registry import GAMES


async def run_demo(game: str, announce: Callable[[str], None]) -> None:
    """Serve until a signal comes, or the page ends the session."""
    stopping = asyncio.Event()
    if sys.platform != "win32":  # there, Ctrl+C cancels this task instead
        for signum in (signal.SIGTERM, signal.SIGINT):
            asyncio.get_running_loop().add_signal_handler(signum, stopping.set)
    async with open_stage() as stage:
        await stage.deal(game)
        async with open_page(stage) as page:
            announce(page.url)
            endings = [asyncio.create_task(end) for end in (stopping.wait(), page.wait_closed())]
            # The first hint would otherwise wait for the search to compile.
            warming = asyncio.create_task(stage.services.workers.warm_up(GAMES.values()))
            try:
                await asyncio.wait(endings, return_when=asyncio.FIRST_COMPLETED)
            finally:
                for task in (*endings, warming):
                    task.cancel()
                await asyncio.gather(*endings, warming, return_exceptions=True)
