import os
import socket
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from bot.errors import SetupError
from bot.settings import Settings
from bot.startup import running
from tests.harness.loopback.balancer import free_port
from tests.harness.loopback.confinement import MADE_UP
from tests.harness.loopback.process import until
from tests.process.rig import eventually, fetch

pytestmark = pytest.mark.long


async def refusal(rig, **settings):
    code, lines = await rig.birdtable("run", **settings)
    assert code == 1
    lines = [line for line in lines if " INFO bot.startup.database: opened " not in line]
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


@pytest.mark.parametrize("same_port", [False, True])
async def test_a_second_process_waits_healthily_and_then_takes_over(
    rig, either_database, same_port
):
    rig.database, party, port = either_database, rig.party(), free_port()
    old = await rig.start(BIRDTABLE_HTTP_PORT=port if same_port else None)
    assert "games stored: 0," in old.log
    await party.open_game()
    new = await rig.launch("run", BIRDTABLE_HTTP_PORT=port)
    await until(lambda: "Another Birdtable" in new.log, "the reason for waiting")

    async def healthy(saying):
        status, text = await fetch(port, "/healthz")
        assert (status, text.split()[0]) == (200, saying)

    await party.play(turns=1)
    await eventually(lambda: healthy("ok" if same_port else "waiting"))
    assert await old.stop() == 0
    await new.ready()
    await eventually(lambda: healthy("ok"))
    await party.play(turns=1)
    assert "games stored: 1, of which open: 1" in new.log


async def test_the_wait_for_another_process_has_an_end(either_database, monkeypatch):
    monkeypatch.setattr(running, "LONGEST_WAIT", 0.5)
    settings = Settings(_env_file=None, database=either_database, workers=0)
    async with running.services_when_free(settings):
        with pytest.raises(SetupError, match="Another Birdtable"):
            async with running.services_when_free(settings):
                pass


async def test_a_hosts_database_is_not_passed_over_in_silence(rig):
    host = {"BIRDTABLE_DATABASE": None, "DATABASE_URL": f"postgres://a:{MADE_UP}@127.0.0.1/b"}
    assert "DATABASE_URL is set" in await refusal(rig, **host)
    assert not list(rig.folder.glob("*.db"))
    chosen = await rig.start(**host | {"BIRDTABLE_DATABASE": "birdtable.db"})
    assert f"opened {rig.database};" in chosen.log
    assert "DATABASE_URL" not in chosen.log
    await chosen.stop()
    assert "DATABASE_URL is set" in (await rig.start(**host)).log  # It has games, so it plays on.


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
