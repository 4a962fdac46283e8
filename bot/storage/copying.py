"""Making a verified copy of a SQLite database, even while the bot runs."""

import asyncio
import os
import sqlite3
import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import closing, suppress
from itertools import zip_longest
from pathlib import Path

from bot.errors import SetupError
from bot.storage.notes import RESTORED

PARTIAL = "partial-"  # A copy is made in a folder whose name begins so, which a kill leaves behind.
_PAGES_A_STEP, _INSTRUCTIONS_A_STEP = 1000, 100_000
_UNSOUND = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)


class UnsoundError(SetupError):
    """The file is damaged, or is not a Birdtable database."""


async def copy_file(source: Path, target: Path, stamp: str | None) -> str:
    """Return the copy's schema revision. `target` appears only once it is whole and on the disk.

    The stamp tells a bot which starts on the copy that it has been restored.
    """
    stopped = threading.Event()
    copying = asyncio.ensure_future(asyncio.to_thread(_copy_file, source, target, stamp, stopped))
    try:
        return await asyncio.shield(copying)
    finally:
        stopped.set()
        await asyncio.gather(copying, return_exceptions=True)


def _copy_file(source: Path, target: Path, stamp: str | None, stopped: threading.Event) -> str:
    try:
        if not source.is_file():
            raise SetupError(f"There is no database at {source}: check the path.")
        if target.exists():
            raise SetupError(f"{target} already exists: give the backup a new name.")
        with tempfile.TemporaryDirectory(prefix=PARTIAL, dir=target.parent) as folder:
            partial = Path(folder, "backup.db")
            partial.touch(mode=0o600)  # The copy holds every hand.
            with closing(sqlite3.connect(partial, isolation_level=None)) as copy:
                revision = _fill(copy, source, stopped)
                if stamp is not None and _has_table(copy, "notes"):
                    # A copy of a copy has gone back as far as the first.
                    noting = "INSERT OR IGNORE INTO notes (name, value) VALUES (?, ?)"
                    copy.execute(noting, [RESTORED, stamp])
            move_into_place(partial, target)
        return revision
    except UnicodeDecodeError:  # SQLite's message quotes a damaged schema.
        raise _unsound(source) from None
    except (OSError, sqlite3.Error) as error:
        if getattr(error, "sqlite_errorcode", 0) & 0xFF in _UNSOUND:
            raise _unsound(source) from None
        cause = getattr(error, "strerror", error)
        raise SetupError(
            f"Cannot copy {source} to {target} ({cause}): check both paths and the disk."
        ) from None


def _fill(copy: sqlite3.Connection, source: Path, stopped: threading.Event) -> str:
    def go_on(*_: int) -> None:
        if stopped.is_set():
            raise InterruptedError

    with closing(sqlite3.connect(source)) as live:
        live.execute("BEGIN")  # Outside a transaction, every move would restart the copy.
        if not _has_table(live, "alembic_version"):
            raise UnsoundError(f"{source} is empty, or is not a Birdtable database.")
        live.backup(copy, pages=_PAGES_A_STEP, progress=go_on)
    copy.execute("PRAGMA journal_mode = DELETE")  # A backup needs no log beside it.
    copy.set_progress_handler(stopped.is_set, _INSTRUCTIONS_A_STEP)
    revision = copy.execute("SELECT version_num FROM alembic_version").fetchone()
    if not revision or copy.execute("PRAGMA integrity_check(1)").fetchall() != [("ok",)]:
        raise _unsound(source)
    return str(revision[0])


def same_data(one: Path, other: Path) -> bool:
    """Whether two copies differ only in their stamps."""

    def rows(path: Path) -> Iterator[str]:
        with closing(sqlite3.connect(path)) as copy:
            yield from (row for row in copy.iterdump() if f"VALUES('{RESTORED}'," not in row)

    with suppress(sqlite3.Error, UnicodeDecodeError):
        return all(a == b for a, b in zip_longest(rows(one), rows(other)))
    return False


def _has_table(connection: sqlite3.Connection, name: str) -> bool:
    return bool(connection.execute("SELECT 1 FROM sqlite_master WHERE name = ?", [name]).fetchall())


def _unsound(source: Path) -> UnsoundError:
    return UnsoundError(f"{source} is damaged, or is not a database: restore an earlier backup.")


def move_into_place(partial: Path, target: Path) -> None:
    """Rename a file so that a power cut leaves either the whole of it, or what was there."""
    with partial.open("r+b") as file:
        os.fsync(file.fileno())
    partial.replace(target)
    if sys.platform != "win32":  # Windows cannot open a folder.
        folder = os.open(target.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)
