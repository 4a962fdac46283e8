"""An upgrade from each release leaves a backup, which that release's own code opens."""

import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from bot.settings import Settings
from bot.startup.services import open_services
from tests.released.pins import RELEASES

PROJECT = Path(__file__).parents[2]


def contents(path):
    with closing(sqlite3.connect(path)) as database:
        return [line for line in database.iterdump() if "'restored'" not in line]


async def backup_left_by_upgrading(release, folder):
    live = shutil.copy(release / "birdtable.db", folder)
    async with open_services(Settings(_env_file=None, database=live, workers=0)) as services:
        (backup,) = services.backups.copies()
    return backup.path


def doctor_of(release, database, folder):
    archive = subprocess.run(["git", "archive", release.name], cwd=PROJECT, capture_output=True)
    if archive.returncode:
        pytest.skip("this checkout lacks the history of the releases")
    subprocess.run(["tar", "-x"], input=archive.stdout, cwd=folder, check=True)
    command = [sys.executable, "-c", "from bot.cli import app; app()", "doctor"]
    # With no token, it asks Discord nothing.
    settings = {"BIRDTABLE_DATABASE": str(database)}
    return subprocess.run(command, cwd=folder, env=settings, capture_output=True, text=True)


@pytest.mark.parametrize("release", RELEASES, ids=lambda release: release.name)
async def test_the_backup_is_whole_and_the_release_reads_its_games(release, tmp_path):
    backup = await backup_left_by_upgrading(release, tmp_path)
    assert contents(backup) == contents(shutil.copy(release / "birdtable.db", tmp_path / "was.db"))
    (tmp_path / "old").mkdir()
    done = doctor_of(release, backup, tmp_path / "old")
    assert "\nok       database: schema " in done.stdout, done
    assert "migrated" not in done.stdout
