"""Examining a database without changing it, safely beside a running bot."""

import os
from pathlib import Path

import sqlalchemy as sa

from bot.errors import SetupError, UnreadableTableError
from bot.settings import is_postgres
from bot.storage import rows
from bot.storage.database import Database
from bot.storage.opening import connect, revision, unusable
from bot.storage.schema import REVISIONS, tables


async def examine(address: str) -> str:
    """A line on a sound database, or SetupError."""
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
    if not os.access(path.parent, os.W_OK) or (path.exists() and not os.access(path, os.W_OK)):
        raise unusable(address, "it cannot be written to")
    return path.exists()


async def _read_open_tables(database: Database) -> tuple[int, list[int]]:
    count, unreadable, after = 0, [], 0
    query = sa.select(tables).order_by(tables.c.open_channel_id).limit(500)
    while found := await database.read(query.where(tables.c.open_channel_id > after)):
        count, after = count + len(found), found[-1].open_channel_id
        for row in found:
            try:
                rows.read_row(row)
            except UnreadableTableError:
                unreadable.append(row.id)
    return count, unreadable
