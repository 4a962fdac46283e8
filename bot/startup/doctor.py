"""What `birdtable doctor` finds out about the database and its backups."""

import os
import time
from datetime import UTC, datetime
from pathlib import Path

import sqlalchemy as sa

from bot.errors import SetupError, UnreadableTableError
from bot.pasted import is_postgres
from bot.settings import Settings
from bot.startup.database import backups_of
from bot.startup.services import POLICIES
from bot.storage.database import Database
from bot.storage.opening import connect, revision, unusable
from bot.storage.schema import REVISIONS, tables
from bot.tables.rows import read_row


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


def examine_backups(settings: Settings) -> str:
    backups = backups_of(settings, time.time)
    if backups is None:
        return "none are made of PostgreSQL, so use pg_dump or your host's"
    backups.require_room()
    if newest := backups.newest():
        made = datetime.fromtimestamp(newest.made_at, UTC)
        return f"in {backups.folder}; the newest is from {made:%Y-%m-%d %H:%M} UTC"
    return f"none yet; the running bot makes them in {backups.folder}"
