"""The `/healthz` and `/metrics` pages."""

import secrets
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from typing import TYPE_CHECKING

import prometheus_client
import sqlalchemy as sa

from bot.errors import SetupError, StorageError
from bot.settings import Settings
from bot.storage.database import Database
from bot.storage.schema import notes

if TYPE_CHECKING:
    from aiohttp.web import BaseRunner

# The trial is larger than a move, because a full disk may still have room for something smaller.
_TRIAL_BYTES = 32_000

Health = tuple[int, str]  # These are the page's status and its text.


async def try_writing(database: Database) -> None:
    """Raise StorageError unless a move could be stored now."""
    name = f"trial-{secrets.token_hex(8)}"
    async with database.transaction() as connection:
        # The value is random, or PostgreSQL would compress it.
        trial = {"name": name, "value": secrets.token_hex(_TRIAL_BYTES // 2)}
        await connection.execute(sa.insert(notes), trial)
        await connection.execute(sa.delete(notes).where(notes.c.name == name))


async def health_of(database: Database, why_unwell: Callable[[], str | None]) -> Health:
    try:
        await try_writing(database)
    except StorageError:
        return 503, "the database is failing\n"
    cause = why_unwell()
    return (503, f"{cause}\n") if cause else (200, "ok\n")


async def health_while_waiting() -> Health:
    """A host may stop the old process only once the new one is healthy, so this gives a 200."""
    return 200, "waiting for the previous process to stop\n"


@asynccontextmanager
async def monitoring(
    settings: Settings, health: Callable[[], Awaitable[Health]]
) -> AsyncIterator[None]:
    host, port = settings.http_host, settings.http_port
    if port is None:
        yield
        return
    from aiohttp import web  # A bot with no port is spared its memory.

    async def healthz(request: web.Request) -> web.Response:
        status, text = await health()
        return web.Response(status=status, text=text)

    async def metrics(request: web.Request) -> web.Response:
        headers = {"Content-Type": prometheus_client.CONTENT_TYPE_LATEST}
        return web.Response(body=prometheus_client.generate_latest(), headers=headers)

    app = web.Application()
    app.add_routes([web.get("/healthz", healthz), web.get("/metrics", metrics)])
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=1)
    async with listening(runner, host, port, "HTTP"):
        yield


@asynccontextmanager
async def listening(
    runner: "BaseRunner", host: str, port: int, setting: str
) -> AsyncIterator[None]:
    from aiohttp import web

    await runner.setup()
    try:
        try:
            await web.TCPSite(runner, host, port).start()
        except (OSError, UnicodeError) as error:  # A malformed host name raises UnicodeError.
            raise SetupError(
                f"Cannot listen on {host}:{port} ({getattr(error, 'strerror', error)}): "
                f"change BIRDTABLE_{setting}_PORT or BIRDTABLE_{setting}_HOST."
            ) from None
        yield
    finally:
        await runner.cleanup()
