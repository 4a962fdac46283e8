"""Small facts that the bot keeps about itself."""

import sqlalchemy as sa

from bot.storage.database import Database
from bot.storage.schema import notes

RESTORED = "restored"  # the database has gone back in time, so messages may be ahead of it


async def read_note(database: Database, name: str) -> str | None:
    value: str | None = await database.scalar(sa.select(notes.c.value).where(notes.c.name == name))
    return value


async def write_note(database: Database, name: str, value: str, *, flush: bool = True) -> None:
    upsert = database.insert(notes).values(name=name, value=value)
    await database.write(
        upsert.on_conflict_do_update(index_elements=["name"], set_={"value": value}), flush=flush
    )
