"""A full, locked or damaged database, as players meet it."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
import sqlalchemy as sa

from bot.storage.notes import write_note
from bot.storage.opening import open_database
from tests.harness.club import labels, text
from tests.harness.positions import cubirds


async def test_a_locked_database_refuses_the_move_and_loses_nothing(club):
    before = await club.start(cubirds())
    hand = await club.ann.tap(club.ann.hand, "2 robins")
    await club.services.database.write(sa.text("PRAGMA busy_timeout = 10"))
    with closing(sqlite3.connect(club.services.settings.database)) as other:
        other.execute("BEGIN IMMEDIATE")
        assert "nothing changed" in text(await club.ann.tap(hand, "Row 1 left"))
        assert await club.table() == before
    await club.ann.tap(hand, "Row 1 left")
    assert "turn 2" in text(club.board())


async def limit_pages(database, pages):
    """The limit belongs to a connection, and statements and transactions have one each."""
    limit = sa.text(f"PRAGMA max_page_count = {pages}")
    await database.write(limit)
    async with database.connection() as connection:
        await connection.execute(limit)


async def test_a_full_disk_refuses_the_move_and_loses_nothing(club):
    await club.start(cubirds())
    writer = club.services.database
    # Every write to a table now needs new pages, and SQLite may add none.
    await writer.write(sa.text("CREATE TABLE ballast (weight BLOB)"))
    await writer.write(
        sa.text(
            "CREATE TRIGGER heavy AFTER UPDATE ON tables "
            "BEGIN INSERT INTO ballast VALUES (zeroblob(1000000)); END"
        )
    )
    await limit_pages(writer, 1)
    assert "may be full" in text(await club.ann.tap(club.ann.hand, "2 robins", "Row 1 left"))
    await club.wait(200)
    assert (await club.table()).turns == 0
    await limit_pages(writer, 1_000_000)
    await writer.write(sa.text("DROP TRIGGER heavy"))
    await club.wait(30)
    assert (await club.table()).turns == 0, "a refused move must not cost the turn"
    assert (await club.play()).status == "finished"


@pytest.mark.parametrize(
    "damage", ["details = '{'", "record = '{}'", "record = NULL", "posts = '[]'"]
)
@pytest.mark.long
async def test_one_unreadable_table_stops_no_other(club, either_database, damage):
    other = club.guild.create_text_channel("other")
    broken = await club.start(cubirds())
    hand = club.ann.hand
    await club.start("astrobirdz", channel=other, pace="none")
    await club.services.database.write(
        sa.text(f"UPDATE tables SET {damage} WHERE id = {broken.id}")
    )
    await club.restart()
    await club.wait(600)
    assert "damaged" in text(await club.ann.tap(hand, "2 robins"))
    assert text(await club.ann.slash("games")).count("[Open]") == 1
    assert (await club.play(channel=other)).status == "finished"
    assert "Join" in labels(await club.cat.slash("play", game="cubirds"))
    assert await club.rows(f"SELECT status FROM tables WHERE id = {broken.id}") == [("unreadable",)]


async def test_deleted_rows_leave_the_log_once_no_reader_holds_it(tmp_path):
    path = str(tmp_path / "birdtable.db")
    async with open_database(path) as database:
        await write_note(database, "name", "Zedekiah")
        with closing(sqlite3.connect(path)) as reader:  # as a backup holds it
            reader.execute("BEGIN")
            reader.execute("SELECT * FROM notes").fetchall()
            await database.write(sa.text("DELETE FROM notes"))
            assert not await database.flush_deleted()
        assert await database.flush_deleted()
        for suffix in ("", "-wal"):
            assert b"Zedekiah" not in Path(path + suffix).read_bytes()  # noqa: ASYNC240
        async with database.connection() as connection:
            assert await connection.scalar(sa.text("PRAGMA busy_timeout")) == 2000
