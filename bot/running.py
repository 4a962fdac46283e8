"""The life of the bot's process, from opening the database to a clean stop."""

import asyncio
import gc
import logging
import os
import signal
import sys

from bot.client import Birdtable
from bot.monitoring import monitoring
from bot.services import open_services
from bot.settings import Settings
from games.registry import GAMES

log = logging.getLogger(__name__)


def run_bot(settings: Settings, token: str) -> None:
    os.umask(0o077)  # the database holds every hand
    if sys.platform == "win32":
        asyncio.run(_serve(settings, token))
    else:
        import uvloop

        uvloop.run(_serve(settings, token))


async def _serve(settings: Settings, token: str) -> None:
    stopping = asyncio.Event()
    if sys.platform != "win32":  # there, Ctrl+C cancels this task instead
        for signum in (signal.SIGTERM, signal.SIGINT):
            asyncio.get_running_loop().add_signal_handler(signum, stopping.set)
    async with (
        open_services(settings) as services,
        Birdtable(services) as client,
        monitoring(services, lambda: client.connected),
    ):

        async def prepare() -> None:
            await client.wait_until_ready()
            gc.set_threshold(20_000)  # most garbage is freed by counting, long before this
            gc.freeze()  # what start-up made is there for good, so the collector may skip it
            await services.workers.warm_up(GAMES.values())

        serving = asyncio.create_task(client.serve(token))
        others = [asyncio.create_task(stopping.wait()), asyncio.create_task(prepare())]
        try:
            await asyncio.wait([serving, others[0]], return_when=asyncio.FIRST_COMPLETED)
            if serving.done():
                serving.result()
        finally:
            for task in (serving, *others):
                task.cancel()
            await asyncio.gather(serving, *others, return_exceptions=True)
            await services.timer.stop()
            await client.wind_down()
            await services.publisher.stop()  # while the client can still send
    log.info("stopped")
