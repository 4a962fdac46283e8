"""The life of the bot's process, from opening the database to a clean stop."""

import asyncio
import gc
import logging
import signal
import sys

from bot.client import Birdtable
from bot.monitoring import monitoring
from bot.services import open_services
from bot.settings import Settings

log = logging.getLogger(__name__)


async def run_bot(settings: Settings, token: str) -> None:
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
            gc.freeze()  # what start-up made is there for good, so the collector may skip it
            await services.workers.warm_up()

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
