"""Taking up a database that has been restored from a backup."""

import logging
from contextlib import suppress

import sqlalchemy as sa

from bot.errors import UnreadableTableError
from bot.storage.database import Database
from bot.storage.notes import RESTORED, read_note
from bot.storage.schema import notes, tables
from bot.table_service import TableService
from bot.tables import clock

log = logging.getLogger(__name__)


async def take_up_restore(database: Database, service: TableService) -> None:
    """Before any press is taken: Discord still shows turns that the database has lost."""
    if await read_note(database, RESTORED) is None:
        return
    found = await database.read(sa.select(tables.c.id).where(tables.c.open_channel_id.is_not(None)))
    for (table_id,) in found:
        with suppress(UnreadableTableError):
            await service.change(table_id, clock.restored)
    await database.write(sa.delete(notes).where(notes.c.name == RESTORED))
    log.info("the database is a restored backup: %d open tables will be redrawn", len(found))
