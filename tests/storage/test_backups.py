"""The bot's own backups: when they are made, when they go, and what happens with no room."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace

import pytest
from prometheus_client import REGISTRY

from bot.errors import SetupError
from bot.settings import Settings
from bot.startup.services import open_services
from bot.storage.backups import Backups
from bot.storage.opening import open_database
from bot.times import DAY, HOUR, MINUTE
from tests.harness.club import text
from tests.released.pins import RELEASES

START = 1_800_000_000


class Clock:
    at = START

    def __call__(self):
        return self.at


@pytest.fixture
async def backups(tmp_path):
    async with open_database(str(tmp_path / "live.db")):
        pass
    backups = Backups(tmp_path / "live.db", None, clock := Clock())
    backups.clock = clock
    return backups


async def run_for(backups, seconds):
    """As the timer does. Return the most days that any copy lasted."""
    end, oldest = backups.clock.at + seconds, 0
    while backups.clock.at <= end:
        oldest = max([oldest, *ages(backups)])
        due = await backups.keep_up(0)
        assert due > backups.clock.at
        if due > end:
            break
        backups.clock.at = due
    backups.clock.at = end
    return oldest


def ages(backups):
    return [(backups.clock.at - each.made_at) / DAY for each in backups.copies()]


def leave_free(monkeypatch, size):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=size))


def overwrite_a_page(path):
    with path.open("r+b") as file:
        file.seek(4 * 4096)
        file.write(b"\xff" * 4096)


def revision_of(path):
    with closing(sqlite3.connect(path)) as database:
        return database.execute("SELECT version_num FROM alembic_version").fetchone()[0]


async def test_the_running_bot_backs_up_each_day_whatever_its_restarts(club):
    table = await club.start("cubirds", pace="none")
    for _ in range(3):
        await club.wait(11 * MINUTE)
        await club.restart()
    assert len(club.services.backups.copies()) == 1
    await club.wait(DAY)
    first, second = club.services.backups.copies()
    assert second.path.parent.parent == Path(club.services.settings.database).parent
    assert (first.path.stat().st_mode | first.path.parent.stat().st_mode) & 0o077 == 0
    with closing(sqlite3.connect(second.path)) as copy:
        assert copy.execute("SELECT id FROM tables").fetchall() == [(table.id,)]
    assert "up to 7 more days" in text(await club.ann.slash("forget-me"))


async def test_every_copy_lasts_seven_days_and_other_files_are_left(backups):
    await run_for(backups, DAY / 2)
    await backups.keep_replaced()
    await backups.before_upgrade()
    others = [backups.folder / f"{name}.db" for name in ("live-20200101-000000", "mine")]
    others.append(backups.folder / "other-20200101-000000-daily.db")
    for other in others:
        other.touch()
    assert await run_for(backups, 20 * DAY) == 7
    assert [int(age) for age in ages(backups)] == [6, 5, 4, 3, 2, 1, 0]
    assert all(other.exists() for other in others)


@pytest.mark.parametrize("trouble", ["no room", "damage", "emptied"])
async def test_the_last_good_copy_stays_until_there_is_a_newer(
    backups, trouble, monkeypatch, caplog
):
    await run_for(backups, 3 * DAY)
    good, sound = backups.newest(), backups.database.read_bytes()
    with monkeypatch.context() as patch:
        if trouble == "no room":
            leave_free(patch, 100e6)  # The copy would fit, but would leave the games too little.
        elif trouble == "damage":
            overwrite_a_page(backups.database)
        else:
            backups.database.write_bytes(b"")
        await run_for(backups, 8 * DAY)
    assert backups.copies() == [good]
    assert "today's backup is skipped" in caplog.text
    assert not list(backups.folder.glob("partial-*"))
    backups.database.write_bytes(sound)
    await run_for(backups, HOUR)
    assert [age < 1 for age in ages(backups)] == [True]


async def test_a_copy_dated_in_the_future_stops_no_backup(backups):
    backups.clock.at += 365 * DAY
    await backups.keep_up(0)
    backups.clock.at = START
    await run_for(backups, DAY)
    assert ages(backups) == [1, 0, -364]


async def test_what_a_kill_left_is_cleared_and_failing_upgrades_leave_one_copy(backups):
    (backups.folder / "partial-abc").mkdir(parents=True)
    (backups.folder / "partial-abc" / "backup.db").touch()
    for _ in range(3):
        last = await backups.before_upgrade()
        backups.clock.at += 30
    assert list(backups.folder.iterdir()) == [last]


@pytest.mark.parametrize("trouble", ["no room", "no folder"])
async def test_no_migration_runs_without_a_backup(tmp_path, monkeypatch, trouble):
    live = Path(shutil.copy(RELEASES[0] / "birdtable.db", tmp_path))
    before, elsewhere = revision_of(live), tmp_path / "disk" / "backups"
    settings = Settings(_env_file=None, database=str(live), backups=elsewhere, workers=0)
    with monkeypatch.context() as patch, pytest.raises(SetupError, match="without a backup"):
        if trouble == "no room":
            elsewhere.parent.mkdir()
            leave_free(patch, 1e6)
        async with open_services(settings):
            pass
    assert revision_of(live) == before
    elsewhere.parent.mkdir(exist_ok=True)
    async with open_services(settings):
        (copy,) = elsewhere.glob("*-upgrade.db")
    assert revision_of(copy) == before != revision_of(live)


async def test_an_upgrades_copy_of_other_games_is_kept(backups):
    first = await backups.before_upgrade()
    with closing(sqlite3.connect(backups.database)) as live, live:
        live.execute("INSERT INTO guilds (id, settings) VALUES (1, '{}')")
    second = await backups.before_upgrade()
    assert [each.path for each in backups.copies()] == [first, second]


async def test_copies_in_the_usual_folder_expire_after_another_is_chosen(backups, tmp_path):
    await run_for(backups, DAY)
    (killed := tmp_path / f"{backups.restoring}abc").mkdir()
    moved = Backups(backups.database, tmp_path / "disk", backups.clock)
    moved.clock = backups.clock
    await run_for(moved, 8 * DAY)
    assert (backups.copies(), len(moved.copies()), killed.exists()) == ([], 7, False)


async def test_the_metric_gives_the_newest_copy_from_the_start(club):
    await club.restart()  # The first start came before the simulated clock did.
    await club.wait(11 * MINUTE)
    await club.restart(HOUR)
    newest = REGISTRY.get_sample_value("birdtable_last_backup_timestamp_seconds")
    assert newest == club.services.backups.newest().made_at
