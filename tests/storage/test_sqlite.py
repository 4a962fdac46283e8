"""The order of SQLite's writes, and what goes on while one of them waits."""

import asyncio
import sqlite3
from contextlib import closing

import pytest
import sqlalchemy as sa

from bot.errors import StorageError
from bot.storage.opening import open_database

NAMES = sa.text("SELECT group_concat(name, '') FROM (SELECT name FROM notes ORDER BY rowid)")


def add(name):
    return sa.text(f"INSERT INTO notes (name, value) VALUES ('{name}', '')")


@pytest.fixture
def path(tmp_path):
    return str(tmp_path / "birdtable.db")


@pytest.fixture
async def database(path):
    async with open_database(path) as opened:
        yield opened


async def add_together(database, names):
    async with database.transaction() as connection:
        for name in names:
            await connection.execute(add(name))


async def test_statements_and_transactions_land_in_the_order_they_began(database):
    await asyncio.gather(
        database.write(add("a")),
        database.write(add("b"), flush=False),
        add_together(database, "CD"),
        database.write(add("e")),
        add_together(database, "FG"),
    )
    assert await database.scalar(NAMES) == "abCDeFG"


async def test_a_run_of_transactions_lets_a_move_in_between(database):
    async def pruning():
        await add_together(database, "AB")
        await add_together(database, "DE")

    await asyncio.gather(pruning(), database.write(add("c")))
    assert await database.scalar(NAMES) == "ABcDE"


async def test_a_transaction_cancelled_while_it_waits_keeps_nobody_out(database):
    async with database.transaction():
        waiting = asyncio.create_task(add_together(database, "A"))
        await asyncio.sleep(0)
        waiting.cancel()
    await database.write(add("b"))
    assert await database.scalar(NAMES) == "b"


async def test_a_read_does_not_wait_for_a_write(database, path):
    await database.write(add("a"))
    await database.write(sa.text("PRAGMA busy_timeout = 60000"))
    with closing(sqlite3.connect(path)) as other:
        other.execute("BEGIN IMMEDIATE")
        writing = asyncio.create_task(database.write(add("b")))
        await asyncio.sleep(0)
        assert await database.scalar(NAMES) == "a"
        assert not writing.done()
    assert await writing == 1


async def test_a_read_in_order_sees_earlier_writes_and_no_later_one(database):
    _, seen, _ = await asyncio.gather(
        add_together(database, "AB"), database.read(NAMES, in_order=True), database.write(add("c"))
    )
    assert seen == [("AB",)]


async def test_each_failure_is_reported_once(either_database):
    failures = []
    async with open_database(either_database, lambda: failures.append("failed")) as database:
        await database.write(add("a"))
        assert not failures
        with pytest.raises(StorageError):
            await database.write(add("a"))
        with pytest.raises(StorageError):
            await add_together(database, "a")
        with pytest.raises(StorageError):
            await database.read(sa.text("SELECT * FROM missing"))
    assert len(failures) == 3
