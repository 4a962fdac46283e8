"""The database's health, for `birdtable doctor`, and the `/healthz` and `/metrics` pages."""

import os
import secrets
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from pathlib import Path

import prometheus_client
import sqlalchemy as sa
from aiohttp import web

from bot.errors import SetupError, StorageError, UnreadableTableError
from bot.pasted import is_postgres
from bot.startup.services import POLICIES, Services
from bot.storage.database import Database
from bot.storage.opening import connect, revision, unusable
from bot.storage.schema import REVISIONS, notes, tables
from bot.tables.rows import read_row

# The trial is larger than a move, because a full disk may still have room for something smaller.
_TRIAL_BYTES = 32_000


async def try_writing(database: Database) -> None:
    """Raise StorageError unless a move could be stored now."""
    name = f"trial-{secrets.token_hex(8)}"
    async with database.transaction() as connection:
        # The value is random, or PostgreSQL would compress it.
        trial = {"name": name, "value": secrets.token_hex(_TRIAL_BYTES // 2)}
        await connection.execute(sa.insert(notes), trial)
        await connection.execute(sa.delete(notes).where(notes.c.name == name))


async def examine(address: str) -> str:
    """Describe a sound database in one line, or raise SetupError."""
    if not is_postgres(address) and not _file_exists(address):
        return f"{address} will be created at the first start"
    async with connect(address) as database:
        found = await revision(database)
        if found is None:
            return "empty, and will be set up at the first start"
        if (
            not database.is_postgres
            and await database.scalar(sa.text("PRAGMA quick_check")) != "ok"
        ):
            raise SetupError(f"{address} is damaged: restore a backup.")
        count, unreadable = await _read_open_tables(database)
    if unreadable:
        raise SetupError(
            f"Tables {unreadable} cannot be read; the rest play on. Use /stop in their channels."
        )
    upgrade = "" if found == REVISIONS[-1] else ", to be migrated at the next start"
    return f"schema {found}{upgrade}; open tables: {count}"


def _file_exists(address: str) -> bool:
    path = Path(address).resolve()
    try:
        exists = path.exists()
    except OSError as error:
        raise unusable(address, error.strerror) from None
    if not os.access(path.parent, os.W_OK) or (exists and not os.access(path, os.W_OK)):
        raise unusable(
            address, "it cannot be written to" if path.parent.exists() else "no such folder"
        )
    return exists


async def _read_open_tables(database: Database) -> tuple[int, list[int]]:
    count, unreadable, after = 0, [], -(2**63)
    query = sa.select(tables).order_by(tables.c.open_channel_id).limit(500)
    while found := await database.read(query.where(tables.c.open_channel_id > after)):
        count, after = count + len(found), found[-1].open_channel_id
        for row in found:
            try:
                read_row(row, POLICIES)
            except UnreadableTableError:
                unreadable.append(row.id)
    return count, unreadable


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
