"""The life of the bot's process, from opening the database to a clean stop."""

import asyncio
import gc
import logging
import os
import sys
from contextlib import suppress

from bot.errors import StorageError
from bot.settings import Settings
from bot.startup.client import Birdtable
from bot.startup.health import monitoring
from bot.startup.services import open_services
from bot.startup.signals import until_stopped
from games.registry import GAMES

log = logging.getLogger(__name__)


def run_bot(settings: Settings, token: str) -> None:
    os.umask(0o077)  # The database holds every hand, so only its owner may read it.
    if sys.platform == "win32":
        asyncio.run(_serve(settings, token))
    else:
        import uvloop

        uvloop.run(_serve(settings, token))


async def _serve(settings: Settings, token: str) -> None:
    with until_stopped():
        await _open_and_serve(settings, token)
    log.info("stopped")


async def _open_and_serve(settings: Settings, token: str) -> None:
    async with (
        open_services(settings) as services,
        Birdtable(services) as client,
        monitoring(services, lambda: client.connected),
    ):

        async def prepare() -> None:
            await client.wait_until_ready()
            gc.set_threshold(20_000)  # Reference counting frees most garbage anyway.
            gc.freeze()  # What start-up made is never freed, so the collector may skip it.
            await services.workers.warm_up(GAMES.values())
            with suppress(StorageError):  # The next `/daily` tries again.
                await services.daily.deals.keep_ahead()

        serving = asyncio.create_task(client.serve(token))
        preparing = asyncio.create_task(prepare())
        try:
            await asyncio.shield(serving)  # discord.py swallows a cancellation while reconnecting.
        finally:
            for task in (serving, preparing):
                task.cancel()
            await asyncio.wait([serving, preparing], timeout=1)
            await client.finish_handlers()  # Closing the client then unloads the cogs.
