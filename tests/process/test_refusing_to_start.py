import os
import socket
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from tests.harness.loopback.confinement import MADE_UP

pytestmark = pytest.mark.long


async def refusal(rig, **settings):
    code, lines = await rig.birdtable("run", **settings)
    assert code == 1
    assert len(lines) == 1, lines
    assert lines[0].endswith(".")
    return lines[0]


@pytest.mark.parametrize(
    ("settings", "advice"),
    [
        ({"DISCORD_TOKEN": None}, "Set DISCORD_TOKEN"),
        ({"DISCORD_TOKEN": f"{MADE_UP}.revoked"}, "Discord refused DISCORD_TOKEN"),
        ({"BIRDTABLE_WORKERS": "lots"}, "Correct BIRDTABLE_WORKERS"),
        ({"BIRDTABLE_DATABASE": "no/such/folder.db"}, "Cannot use the database"),
    ],
)
async def test_bad_settings(rig, settings, advice):
    assert advice in await refusal(rig, **settings)


async def test_a_file_that_is_no_database_is_left_alone(rig):
    (rig.folder / "notes.txt").write_text("Not a database. " * 100)
    assert "Cannot use the database" in await refusal(rig, BIRDTABLE_DATABASE="notes.txt")
    assert (rig.folder / "notes.txt").read_text() == "Not a database. " * 100


async def test_a_database_that_cannot_be_written(rig):
    with closing(sqlite3.connect(rig.database)) as database:
        database.execute("CREATE TABLE anything (at_all)")
    # File permissions do not bind root. This header byte makes SQLite itself only read a file.
    with (rig.folder / "birdtable.db").open("r+b") as file:
        os.pwrite(file.fileno(), b"\x03", 18)
    assert "readonly database" in await refusal(rig)


async def test_a_newer_database_is_refused_untouched(rig):
    with closing(sqlite3.connect(rig.database)) as database, database:
        database.execute("CREATE TABLE alembic_version AS SELECT '999' AS version_num")
    file = rig.folder / Path(rig.database).name
    before = file.read_bytes()
    assert "newer Birdtable" in await refusal(rig)
    assert file.read_bytes() == before


async def test_a_second_process_is_refused_and_the_first_plays_on(rig, either_database):
    rig.database, party = either_database, rig.party()
    await rig.start()
    assert "Another Birdtable" in await refusal(rig)
    await party.open_game()
    await party.play(turns=1)


async def test_a_port_that_is_taken(rig):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "Cannot listen" in await refusal(rig, BIRDTABLE_HTTP_PORT=taken.getsockname()[1])


async def test_discord_being_down(rig):
    rig.discord.inject("503", "GET /users/@me")
    assert "having trouble (HTTP 503: Service Unavailable)" in await refusal(rig)


async def test_doctor_names_every_problem_and_creates_nothing(rig):
    code, lines = await rig.birdtable(
        "doctor", DISCORD_TOKEN=f"{MADE_UP}.revoked", BIRDTABLE_DATABASE="no/such/folder.db"
    )
    assert code == 1
    assert [line.split()[0] for line in lines] == ["ok", "PROBLEM", "PROBLEM"]
    assert not list(rig.folder.iterdir())
