"""`birdtable restore`: putting a backup in the place of a SQLite database."""

import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from bot.errors import SetupError
from bot.settings import Settings
from bot.startup.database import backups_of
from bot.startup.services import open_services
from bot.storage.backups import KEEP_DAYS, LOGS, Backups
from bot.storage.copying import copy_file, move_into_place
from bot.storage.notes import RESTORED, TO_ERASE, read_note, restored_from, write_note
from bot.storage.opening import connect, known_revision, process_lock, unusable
from bot.storage.schema import REVISIONS


async def restore(settings: Settings, file: Path, say: Callable[[str], None]) -> None:
    """Until the backup has been verified and the database kept, nothing is changed."""
    backups = backups_of(settings, time.time)
    if backups is None:
        raise SetupError("Restore PostgreSQL with pg_restore, then run `birdtable mark-restored`.")
    with process_lock(settings.database):
        try:
            revision = await _replace(backups, file, say)
        except OSError as error:
            raise unusable(settings.database, error.strerror) from None
    say(f"Restored {file}.")
    if doubt := backups.erasures.doubt():
        say(doubt)
    if revision != REVISIONS[-1]:  # It is not upgraded here, since this is also the way back.
        async with connect(settings.database) as database:
            if not await read_note(database, TO_ERASE):
                await write_note(database, TO_ERASE, repr(await restored_from(database)))
        say(
            "It is from an older version. If you start this version, it will upgrade it, and erase "
            "again anyone who used /forget-me after the backup. The older version cannot do that."
        )
        return
    async with open_services(settings, time.time) as services:
        assert services.restored
        say(services.restored.text())
        # The clocks must start afresh when the bot does, which may be much later.
        await write_note(services.database, RESTORED, repr(services.now()))
    say("Now start the bot. It will redraw its tables and tournaments, and tell their players.")


async def _replace(backups: Backups, file: Path, say: Callable[[str], None]) -> str:
    database = backups.database
    if _is_same(file, database):
        raise SetupError(f"{file} is the database itself: name a backup in {backups.folder}.")
    backups.clear_killed_restores()
    with tempfile.TemporaryDirectory(prefix=backups.restoring, dir=database.parent) as folder:
        verified = Path(folder, "restored.db")
        revision = known_revision(await copy_file(file, verified, "restored"))
        if database.exists():
            kept = await backups.keep_replaced()
            say(f"The database that it replaces is kept for {KEEP_DAYS} days, as {kept}.")
        _swap(verified, database)
    return revision


def _is_same(file: Path, database: Path) -> bool:
    return file.exists() and database.exists() and file.samefile(database)


def _swap(verified: Path, database: Path) -> None:
    for ending in (*LOGS, "-shm"):  # SQLite would apply the old database's log to the new one.
        Path(f"{database}{ending}").unlink(missing_ok=True)
    move_into_place(verified, database)
