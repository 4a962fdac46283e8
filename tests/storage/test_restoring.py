"""`birdtable restore`, and what a start does when its database has gone."""

import asyncio
import shutil
import sqlite3
import time
from contextlib import closing
from pathlib import Path
from unittest.mock import patch

import pytest
from typer.testing import CliRunner

from bot.cli import app
from bot.errors import SetupError
from bot.settings import Settings
from bot.startup.restoring import restore
from bot.startup.services import open_services
from bot.storage.backups import Backups
from tests.harness import cup
from tests.harness.club import labels, text
from tests.harness.ladder import beat
from tests.released.pins import RELEASES

LIVE = Path("birdtable.db")
ZED, ANN = 1 << 50, 2 << 50


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def birdtable(*arguments, **settings):
    result = CliRunner().invoke(app, list(map(str, arguments)), env=settings)
    assert result.exception is None or isinstance(result.exception, SystemExit), result.exception
    return result.exit_code, result.output


def run_the_bot(meets=(), forgets=(), **settings):
    async def run():
        async with open_services(Settings(_env_file=None, workers=0, **settings)) as services:
            for user_id in forgets:
                await services.features.forget_person(user_id)
            for user_id in meets:
                await services.people.seat_for(user_id, f"Person {user_id}", "en")

    asyncio.run(run())


def people_in(path=LIVE):
    with closing(sqlite3.connect(path)) as database:
        return {user_id for (user_id,) in database.execute("SELECT user_id FROM people")}


def copies():
    return Backups(LIVE, None, time.time).copies()


def everything():
    return {p: p.read_bytes() for p in Path().rglob("*") if p.is_file() and p.suffix != ".lock"}


@pytest.mark.parametrize("fate", ["sound", "deleted", "emptied", "overwritten"])
def test_the_forgotten_stay_forgotten_whatever_became_of_the_database(fate):
    run_the_bot(meets=[ZED, ANN])
    assert birdtable("backup", "my copy.db")[0] == 0
    run_the_bot(meets=[3], forgets=[ZED])
    content = {"emptied": b"", "overwritten": b"junk" * 9000}.get(fate)
    if fate == "deleted":
        LIVE.unlink()
    elif content is not None:
        LIVE.write_bytes(content)
    code, said = birdtable("restore", "my copy.db")
    assert (code, "after the backup: 1.\n" in said) == (0, True), said
    assert (people_in(), people_in("my copy.db")) == ({ANN}, {ANN, ZED})
    assert LIVE.stat().st_mode & 0o077 == 0
    assert str(ZED).encode() not in Path("birdtable-backups/birdtable-forgotten.json").read_bytes()
    if fate == "sound":
        assert [people_in(each.path) for each in copies()] == [{ANN, 3}]
    else:
        assert [each.path.read_bytes() for each in copies()] == [content][: fate != "deleted"]


def test_someone_who_came_back_before_the_backup_is_not_erased():
    run_the_bot(meets=[ZED])
    birdtable("backup", "before.db")
    run_the_bot(forgets=[ZED], meets=[ZED])
    birdtable("backup", "after.db")
    for name, expected in (("before.db", set()), ("after.db", {ZED})):
        assert birdtable("restore", name)[0] == 0
        assert people_in() == expected


def test_a_restore_can_be_undone():
    run_the_bot(meets=[ANN])
    birdtable("backup", "copy.db")
    run_the_bot(meets=[ZED])
    birdtable("restore", "copy.db")
    assert birdtable("restore", copies()[0].path)[0] == 0
    assert people_in() == {ANN, ZED}


@pytest.mark.parametrize("lost", ["birdtable-backups", "disk", "both"])
def test_either_list_will_do_and_with_neither_it_says_so(lost):
    run_the_bot(meets=[ZED], backups="disk")
    birdtable("backup", "copy.db")
    run_the_bot(forgets=[ZED], backups="disk")
    for folder in ("birdtable-backups", "disk"):
        if lost in (folder, "both"):
            shutil.rmtree(folder)
    _, said = birdtable("restore", "copy.db", BIRDTABLE_BACKUPS="disk")
    assert ("goes up to" in said) == (lost == "birdtable-backups")
    assert ("could not be" in said, people_in()) == (
        (True, {ZED}) if lost == "both" else (False, set())
    )


def test_the_log_of_a_killed_bot_is_kept_with_its_database_and_not_applied_to_the_backup():
    run_the_bot(meets=[ANN])
    birdtable("backup", "copy.db")
    with closing(sqlite3.connect(LIVE, isolation_level=None)) as killed:
        killed.execute("UPDATE people SET user_id = ?", [ZED])
        left = everything()
    for path, content in left.items():
        path.write_bytes(content)
    birdtable("restore", "copy.db")
    assert (people_in(), people_in(copies()[0].path)) == ({ANN}, {ZED})


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("nothing.db", "There is no database"),
        ("birdtable-backups", "There is no database"),
        ("empty.db", "is empty"),
        ("words.db", "not a database"),
        ("cut.db", "damaged"),
        ("newer.db", "newer Birdtable"),
        ("birdtable.db", "the database itself"),
    ],
)
def test_an_unfit_file_changes_nothing(name, cause):
    run_the_bot(meets=[ANN])
    Path("empty.db").touch()
    Path("words.db").write_text("Not a database. " * 100)
    Path("cut.db").write_bytes(LIVE.read_bytes()[:50_000])
    with closing(sqlite3.connect(shutil.copy(LIVE, "newer.db"))) as newer, newer:
        newer.execute("UPDATE alembic_version SET version_num = '999'")
    before = everything()
    code, said = birdtable("restore", name)
    assert (code, cause in said, said.count("\n")) == (1, True, 1), said
    assert everything() == before


async def test_a_running_bots_database_is_not_replaced(club):
    await club.back_up(Path("copy.db"))
    with pytest.raises(SetupError, match="stop it first"):
        await restore(club.services.settings, Path("copy.db"), print)


def test_an_older_versions_backup_is_left_for_that_version_and_erased_by_this():
    shutil.copy(RELEASES[-1] / "birdtable.db", LIVE)
    everyone = people_in()
    run_the_bot(forgets=[min(everyone)])
    (before_upgrade,) = copies()
    code, said = birdtable("restore", before_upgrade.path)
    assert (code, "older version" in said, people_in()) == (0, True, everyone)
    with closing(sqlite3.connect(LIVE)) as older_version, older_version:
        older_version.execute("DELETE FROM notes WHERE name = 'restored'")
    run_the_bot()
    assert people_in() == everyone - {min(everyone)}


async def test_games_and_a_sign_up_come_back_on_screen_without_the_forgotten(club):
    zed, olga = club.person("Zedekiah"), club.person("Olga", manage_guild=True)
    await beat(club, zed, club.ann)
    await club.start("cubirds", pace="slow")
    hall = club.guild.create_text_channel("cup")
    await olga.slash("tournament create", hall, game="astrobirdz")
    for person in (club.ann, club.bob, zed):
        await cup.press(person, club.board(hall), "cup-enter")
    await club.back_up(Path("copy.db"))
    await club.play(3)
    await zed.tap(await zed.slash("forget-me"), "Forget me")
    await olga.tap(club.board(hall), "Begin")
    settings, now = club.services.settings, club.services.now

    async def restoring():
        with patch("time.time", now):
            await restore(settings, Path("copy.db"), print)

    await club.restart(60, restoring)
    assert "turn 1" in club.board().embeds[0]["title"]
    assert "restored from a backup" in club.board().content
    (sign_up,) = (each for each in club.messages(hall) if "Begin" in labels(each))
    assert ("Bob" in text(sign_up), "Zedekiah" in text(sign_up)) == (True, False)
    assert zed.id not in people_in()


def refusal_to_start(**settings):
    before = everything()
    with pytest.raises(SetupError) as refusal:
        run_the_bot(**settings)
    assert everything() == before
    return str(refusal.value)


def test_an_empty_file_is_neither_backed_up_nor_started_afresh():
    LIVE.touch()
    assert "birdtable.db is empty" in refusal_to_start()
    assert birdtable("backup") == (1, "birdtable.db is empty, or is not a Birdtable database.\n")
    assert "PROBLEM  database" in birdtable("doctor")[1]
    assert list(everything()) == [LIVE]


@pytest.mark.parametrize("made_by", ["the bot", "hand"])
def test_backups_with_no_database_stop_the_start_and_the_advice_works(made_by):
    run_the_bot(meets=[ANN])
    if made_by == "hand":
        birdtable("backup")
    else:
        asyncio.run(Backups(LIVE, None, time.time).keep_up(0))
    LIVE.unlink()
    _, *command = refusal_to_start().split("`")[1].split()
    assert birdtable(*command)[0] == 0
    run_the_bot()
    assert people_in() == {ANN}


def test_a_container_with_no_volume_makes_no_database(tmp_path):
    assert "No volume is mounted" in refusal_to_start(volume=tmp_path)
    with patch.object(Path, "is_mount", lambda path: path == tmp_path):
        run_the_bot(volume=tmp_path, meets=[ANN])
    assert people_in() == {ANN}


def test_a_full_disk_loses_nobody_from_the_list():
    run_the_bot(meets=[ZED, ANN])
    birdtable("backup", "copy.db")
    run_the_bot(forgets=[ZED])
    with patch.object(Path, "write_text", side_effect=OSError(28, "No space left on device")):
        run_the_bot()
        assert "could not be" not in birdtable("restore", "copy.db")[1]
        run_the_bot(forgets=[ANN])
    assert "could not be" in birdtable("restore", "copy.db")[1]
    assert people_in() == {ANN}


async def test_someone_forgotten_while_the_disk_is_full_is_listed_later(club):
    with patch.object(Path, "write_text", side_effect=OSError(28, "No space left on device")):
        await club.ann.slash("preferences", text_only=True)
        await club.back_up(Path("copy.db"))
        await club.ann.tap(await club.ann.slash("forget-me"), "Forget me")
    await club.wait(61)
    (listed,) = club.services.backups.folder.glob("*-forgotten.*")
    assert (listed.suffix, listed.read_text().count("digests")) == (".json", 1)


@pytest.mark.parametrize("spoilt", [(b"CREATE TABLE", b"CREATE \xff\xfeBLE"), None])
def test_a_database_with_a_damaged_schema_or_header_is_named_so_and_restored(spoilt):
    run_the_bot(meets=[ANN])
    birdtable("backup", "copy.db")
    content = LIVE.read_bytes()
    LIVE.write_bytes(content.replace(*spoilt) if spoilt else content[:47] + b"\x63" + content[48:])
    assert "damaged" in birdtable("backup")[1]
    assert "PROBLEM  database" in birdtable("doctor")[1]
    assert "birdtable.db" in refusal_to_start()
    assert birdtable("restore", "copy.db")[0] == 0
    assert people_in() == {ANN}


def test_a_lost_database_is_noticed_while_the_backups_disk_is_away():
    run_the_bot(backups="disk")
    shutil.rmtree("disk")
    LIVE.unlink()
    assert "mount its disk" in refusal_to_start(backups="disk")
