"""The life of the bot's process, from opening the database to a clean stop."""

import asyncio
import gc
import logging
import os
import sys
import time
from collections.abc import AsyncIterator
from contextlib import (
    AbstractAsyncContextManager,
    AsyncExitStack,
    asynccontextmanager,
    nullcontext,
    suppress,
)
from functools import partial

from bot.errors import InUseError, SetupError, StorageError
from bot.settings import Settings
from bot.startup.application import NO_PORT
from bot.startup.client import Birdtable
from bot.startup.database import HOSTS_DATABASE
from bot.startup.health import health_of, health_while_waiting, monitoring
from bot.startup.routing import RouteWatch
from bot.startup.services import Services, open_services
from bot.startup.signals import until_stopped
from bot.tasks import run_to_end
from bot.workers.pool import BusyError
from bot.workers.thinking import compiling_text

log = logging.getLogger(__name__)

LONGEST_WAIT = 120


def run_bot(settings: Settings, token: str) -> None:
    os.umask(0o077)  # The database holds every hand, so only its owner may read it.
    if sys.platform == "win32":
        run_to_end(_serve(settings, token))
    else:
        import uvloop

        uvloop.run(_serve(settings, token))


async def _serve(settings: Settings, token: str) -> None:
    with until_stopped():
        await _open_and_serve(settings, token)
    log.info("stopped")


@asynccontextmanager
async def services_when_free(settings: Settings) -> AsyncIterator[Services]:
    """Wait for a process that still has the database, as some hosts start the new one first."""
    async with AsyncExitStack() as serving:
        async with AsyncExitStack() as waiting:
            give_up_at = None
            while True:
                try:
                    services = await serving.enter_async_context(open_services(settings))
                    break
                except InUseError as error:
                    if give_up_at is None:
                        give_up_at = time.monotonic() + LONGEST_WAIT
                        log.warning(
                            "waiting up to %d s, in case of a deploy. %s", LONGEST_WAIT, error
                        )
                        with suppress(SetupError):  # The other process may have the port too.
                            await waiting.enter_async_context(
                                monitoring(settings, health_while_waiting)
                            )
                    if time.monotonic() >= give_up_at:
                        raise
                await asyncio.sleep(1)
        yield services


async def _open_and_serve(settings: Settings, token: str) -> None:
    async with (
        services_when_free(settings) as services,
        Birdtable(services) as client,
        monitoring(settings, partial(health_of, services.database, client.why_unwell)),
    ):
        if settings.ignores_hosts_database:
            log.warning(HOSTS_DATABASE)
        if restored := services.restored:
            log.log(logging.INFO if restored.complete else logging.WARNING, restored.text())

        async def prepare() -> None:
            if client.has_shards:
                await client.wait_until_ready()
            gc.set_threshold(20_000)  # Reference counting frees most garbage anyway.
            gc.freeze()  # What start-up made is never freed, so the collector may skip it.
            services.workers.compiled.subscribe(lambda share: log.info(compiling_text(share)))
            with suppress(BusyError):  # The pool has logged why, and each search tries again.
                await services.workers.prepare()
            with suppress(StorageError):  # The next `/daily` tries again.
                await services.daily.deals.keep_ahead()

        tasks: list[asyncio.Task[None]] = []
        try:
            await client.log_in(token)
            async with _endpoint(client):
                serving = asyncio.create_task(client.keep_connected())
                tasks += serving, asyncio.create_task(prepare())
                try:
                    # discord.py swallows a cancellation while reconnecting.
                    await asyncio.shield(serving)
                finally:
                    client.is_stopping = True
        finally:
            for task in tasks:
                task.cancel()
            if tasks:
                await asyncio.wait(tasks, timeout=1)
            await client.finish_handlers()  # Closing the client then unloads the cogs.


def _endpoint(client: Birdtable) -> AbstractAsyncContextManager[None]:
    if client.services.settings.interactions_port is not None:
        from bot.startup.endpoint import taking_interactions  # Other bots are spared its memory.

        return taking_interactions(client)
    if client.application and client.application.interactions_endpoint_url:
        log.warning("no press will reach this process. %s", NO_PORT)
        return RouteWatch(client).watching()  # Clocks wait until the URL is cleared.
    return nullcontext()
