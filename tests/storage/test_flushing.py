"""Which writes wait for the disk, and so would outlast a power cut."""

import sqlalchemy as sa

from bot.storage.notes import write_note
from bot.storage.opening import open_database
from tests.harness.positions import cubirds

NORMAL, FULL = 1, 2  # With a write-ahead log, SQLite flushes each commit only at FULL.
WRITES = {
    "move": "UPDATE OF record ON tables",
    "seating": "INSERT ON seats",
    "posts": "UPDATE OF posts ON tables",
    "heartbeat": "UPDATE ON notes WHEN NEW.name LIKE 'alive%'",
}


async def test_moves_and_transactions_are_flushed_and_bookkeeping_is_not(club):
    database = club.services.database
    await database.write(sa.text("CREATE TABLE levels (kind, level)"))
    for kind, event in WRITES.items():
        record = f"INSERT INTO levels SELECT '{kind}', synchronous FROM pragma_synchronous"
        await database.write(sa.text(f"CREATE TRIGGER on_{kind} AFTER {event} BEGIN {record}; END"))
    await club.start(cubirds())
    await club.ann.tap(club.ann.hand, "2 robins", "Row 1 left")
    await club.restart()
    assert set(await club.rows("SELECT kind, level FROM levels")) == {
        ("move", FULL),
        ("seating", FULL),
        ("posts", NORMAL),
        ("heartbeat", NORMAL),
    }


async def test_bookkeeping_leaves_postgres_flushing(postgres):
    async with open_database(postgres) as database:
        await write_note(database, "name", "value", flush=False)
        assert await database.scalar(sa.text("SHOW synchronous_commit")) == "on"
