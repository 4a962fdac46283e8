"""The copies of a SQLite database that the bot makes by itself, and how long they last."""

import asyncio
import glob
import logging
import os
import re
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal, NamedTuple

from bot.errors import SetupError
from bot.storage.copying import PARTIAL, UnsoundError, copy_file, same_data
from bot.storage.erasures import Erasures
from bot.storage.jobs import Job
from bot.times import DAY, HOUR

log = logging.getLogger(__name__)

BACK_UP = Job("backup")
KEEP_DAYS = 7
LOGS = ("-wal", "-journal")  # A file that ends in one of these holds part of a database.
_ROOM_FOR_GAMES = 100e6  # A copy must leave this many bytes, and a tenth of the database's size.
_VERIFIED = ("daily", "upgrade")
_TIME = "%Y%m%d-%H%M%S"

Occasion = Literal["daily", "upgrade", "replaced", "damaged"]


class Copy(NamedTuple):
    made_at: float
    occasion: str
    path: Path


class Backups:
    """Only the process that holds the database's lock may make or delete copies."""

    def __init__(self, database: Path, folder: Path | None, now: Callable[[], float]) -> None:
        self.database, self._now = database.resolve(), now
        self._beside = self.database.with_name(f"{self.database.stem}-backups")
        self.folder = folder.resolve() if folder else self._beside
        self._folders = list(dict.fromkeys((self._beside, self.folder)))
        self.restoring = f"{self.database.name}-restoring-"  # A restore's scratch folder begins so.
        # A restore needs the list even if one of the two disks was away, or is lost.
        lists = [each / f"{self.database.stem}-forgotten.json" for each in self._folders]
        self.erasures = Erasures(lists, now)

    @property
    def are_away(self) -> bool:
        """Whether the bot has run here, and the folder that was chosen for backups is missing."""
        return self._beside.exists() and not self.folder.exists()

    def copies(self) -> list[Copy]:
        """Return them oldest first, with any from before their folder was changed.

        A file with any other name is never touched.
        """
        stem = re.escape(self.database.stem)
        name = re.compile(rf"{stem}-(\d{{8}}-\d{{6}})-(daily|upgrade|replaced|damaged)\.db")
        found = []
        for path in (path for folder in self._folders for path in folder.glob("*.db")):
            with suppress(ValueError):
                if match := name.fullmatch(path.name):
                    made = datetime.strptime(match[1], _TIME).replace(tzinfo=UTC)
                    found.append(Copy(made.timestamp(), match[2], path))
        return sorted(found)

    def newest(self) -> Copy | None:
        """Return the last copy that was verified as the bot ran, and is not dated in the future."""
        sound = (
            c for c in self.copies() if c.occasion in _VERIFIED and c.path.parent == self.folder
        )
        return max((each for each in sound if each.made_at <= self._now() + HOUR), default=None)

    def to_restore(self) -> Path | None:
        """Return the likeliest backup to restore, counting those that `birdtable backup` names."""
        by_hand = re.compile(rf"{re.escape(self.database.stem)}-\d{{8}}-\d{{6}}\.db")
        found = [path for path in self.database.parent.glob("*.db") if by_hand.fullmatch(path.name)]
        copies = self.copies()
        found += (each.path for each in copies if each.occasion in _VERIFIED)
        replaced = [each.path for each in copies if each.occasion == "replaced"]
        return max(found or replaced, key=lambda path: path.name, default=None)

    async def keep_up(self, _: int) -> float:
        """Make the day's copy if it is due, and delete old ones. Return when to look again."""
        try:
            await asyncio.to_thread(self._delete_old)  # This may make the room for today's.
            newest = self.newest()
            if newest is None or self._now() >= newest.made_at + DAY:
                log.info("backed up to %s", await self._make("daily"))
            await self.erasures.save()
            return await asyncio.to_thread(self._delete_old)
        except SetupError as error:
            log.warning("today's backup is skipped, and will be tried again in an hour. %s", error)
            return self._now() + HOUR

    async def before_upgrade(self) -> Path:
        path = await self._make("upgrade")
        # If an upgrade keeps failing, each start would otherwise leave a copy of the same games.
        for each in self.copies():
            is_earlier = each.occasion == "upgrade" and each.path != path and self._is_recent(each)
            if is_earlier and await asyncio.to_thread(same_data, each.path, path):
                each.path.unlink()
        return path

    def _is_recent(self, copy: Copy) -> bool:
        return abs(self._now() - copy.made_at) < HOUR

    async def keep_replaced(self) -> Path:
        """Keep the database that a restore will replace. A damaged one is kept byte for byte."""
        try:
            return await self._make("replaced")
        except UnsoundError:
            kept = self._new_path("damaged")
        with self._explained():
            for ending in ("", *LOGS):
                with suppress(FileNotFoundError):
                    shutil.copy(f"{self.database}{ending}", f"{kept}{ending}")
        return kept

    async def _make(self, occasion: Occasion) -> Path:
        with self._explained():
            self.folder.mkdir(mode=0o700, exist_ok=True)
            for left_by_a_kill in self.folder.glob(f"{PARTIAL}*/backup.db"):
                shutil.rmtree(left_by_a_kill.parent)
        self.require_room()
        path = self._new_path(occasion)
        await copy_file(self.database, path, repr(self._now()))
        return path

    def _new_path(self, occasion: Occasion) -> Path:
        second = max(
            [int(self._now()), *(c.made_at + 1 for c in self.copies() if self._is_recent(c))]
        )
        made = datetime.fromtimestamp(second, UTC)
        return self.folder / f"{self.database.stem}-{made:{_TIME}}-{occasion}.db"

    def require_room(self) -> None:
        """Raise SetupError unless a copy could be made now. This changes nothing."""
        with self._explained():
            place = self.folder if self.folder.exists() else self.folder.parent
            free = shutil.disk_usage(place).free
            if not (place.is_dir() and os.access(place, os.W_OK)):
                raise OSError(0, "it cannot be written to")
            files = (Path(f"{self.database}{ending}") for ending in ("", *LOGS))
            size = sum(each.stat().st_size for each in files if each.exists())
            same_disk = place.stat().st_dev == self.database.parent.stat().st_dev
        needed = size + (_ROOM_FOR_GAMES + size / 10 if same_disk else 0)
        if free < needed:
            raise SetupError(
                f"A backup needs {needed / 1e6:,.0f} MB free in {self.folder}, which has "
                f"{free / 1e6:,.0f} MB: make room, or set BIRDTABLE_BACKUPS to another disk."
            )

    def clear_killed_restores(self) -> None:
        for left in self.database.parent.glob(f"{glob.escape(self.restoring)}*"):
            shutil.rmtree(left, ignore_errors=True)

    def _delete_old(self) -> float:
        """Delete each old copy that a newer one has followed. Return when the next work is due."""
        self.clear_killed_restores()
        newest = self.newest()
        if newest is None:
            return self._now()
        due = [newest.made_at + DAY]
        for each in (each for each in self.copies() if each < newest):
            if self._now() < (expires_at := each.made_at + KEEP_DAYS * DAY):
                due.append(expires_at)
                continue
            with self._explained():
                for ending in (*LOGS, "-shm", ""):
                    Path(f"{each.path}{ending}").unlink(missing_ok=True)
        return min(due)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise SetupError(
                f"Cannot keep backups in {self.folder} ({error.strerror}): set BIRDTABLE_BACKUPS "
                "to a folder that this user may write to."
            ) from None
