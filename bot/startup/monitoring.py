"""`/healthz` and `/metrics`, served when a port is set."""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

import prometheus_client
from aiohttp import web

from bot.errors import SetupError, StorageError
from bot.startup.health import try_writing
from bot.startup.services import Services


@asynccontextmanager
async def monitoring(services: Services, connected: Callable[[], bool]) -> AsyncIterator[None]:
    host, port = services.settings.http_host, services.settings.http_port
    if port is None:
        yield
        return

    async def health(request: web.Request) -> web.Response:
        try:
            await try_writing(services.database)
        except StorageError:
            return web.Response(status=503, text="the database is failing\n")
        if not connected():
            return web.Response(status=503, text="not connected to Discord\n")
        return web.Response(text="ok\n")

    async def metrics(request: web.Request) -> web.Response:
        headers = {"Content-Type": prometheus_client.CONTENT_TYPE_LATEST}
        return web.Response(body=prometheus_client.generate_latest(), headers=headers)

    app = web.Application()
    app.add_routes([web.get("/healthz", health), web.get("/metrics", metrics)])
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=1)
    await runner.setup()
    try:
        try:
            await web.TCPSite(runner, host, port).start()
        except (OSError, UnicodeError) as error:  # A malformed host name raises UnicodeError.
            raise SetupError(
                f"Cannot listen on {host}:{port} ({getattr(error, 'strerror', error)}): "
                "change BIRDTABLE_HTTP_PORT or BIRDTABLE_HTTP_HOST."
            ) from None
        yield
    finally:
        await runner.cleanup()
