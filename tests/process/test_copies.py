"""Backups and copies: which are marked as restored, and what a stopped one leaves."""

import sqlite3
from contextlib import closing
from pathlib import Path

import psutil
import pytest
import sqlalchemy as sa

from bot.errors import SetupError
from bot.storage.copying import copy_file
from bot.storage.notes import read_note
from bot.storage.opening import connect, open_database
from bot.storage.transfer import copy_to_postgres, mark_restored
from tests.harness.loopback.process import until
from tests.process.rig import eventually


async def create(address):
    async with open_database(str(address)):
        pass


async def is_marked(address):
    async with connect(str(address)) as database:
        return await read_note(database, "restored") is not None


async def test_a_backup_is_marked_and_its_original_is_not(tmp_path):
    await create(tmp_path / "live.db")
    await copy_file(tmp_path / "live.db", tmp_path / "backup.db", "1.0")
    assert await is_marked(tmp_path / "backup.db")
    assert not await is_marked(tmp_path / "live.db")


async def test_a_copy_into_postgres_is_marked_only_on_request(postgres, rig):
    await create(rig.database)
    await copy_to_postgres(Path(rig.database), postgres)
    assert not await is_marked(postgres)
    code, _ = await rig.birdtable("mark-restored", BIRDTABLE_DATABASE=postgres)
    assert code == 0
    assert await is_marked(postgres)


async def test_nothing_is_marked_before_it_is_restored(either_database, tmp_path):
    with pytest.raises(SetupError, match="restore the backup first"):
        await mark_restored(either_database)
    assert not list(tmp_path.iterdir())


async def test_sigterm_during_a_backup_leaves_nothing(rig):
    await create(rig.database)
    with closing(sqlite3.connect(rig.database)) as holder:  # so that it cannot finish first
        holder.execute("PRAGMA journal_mode = DELETE")
        holder.execute("BEGIN EXCLUSIVE")
        process = await rig.launch("backup", "safe.db")
        await until(lambda: list(rig.folder.glob("partial-*/*.db")), "the copy to begin")
        psutil.Process(process.pid).terminate()
    assert await process.exited() == 1
    assert process.lines == ["Stopped early. No partial copy was left."]
    assert [path.name for path in rig.folder.iterdir() if "birdtable" not in path.name] == []


async def test_sigterm_during_a_copy_into_postgres_leaves_nothing(postgres, rig):
    await create(rig.database)
    async with open_database(postgres) as database, database.transaction() as holder:
        await holder.exec_driver_sql("LOCK TABLE notes")  # so that it cannot finish first
        waiting = sa.text(
            "SELECT count(*) FROM pg_locks WHERE relation = 'notes'::regclass AND NOT granted"
        )
        process = await rig.launch(
            "copy-database", rig.database, TMPDIR=rig.folder, BIRDTABLE_DATABASE=postgres
        )

        async def under_way():
            assert await database.scalar(waiting)

        await eventually(under_way)
        assert list(rig.folder.glob("tmp*/snapshot.db"))
        assert await process.stop() == 1
    assert process.lines == ["Stopped early. No partial copy was left."]
    assert not list(rig.folder.glob("tmp*"))
