"""Who has lately been forgotten, so that restoring a backup does not bring them back.

The list is a file of keyed digests, kept apart from the database since that may be what was lost.
"""

import asyncio
import logging
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

import sqlalchemy as sa
from pydantic import BaseModel, ValidationError

from bot.digests import KeptOut
from bot.storage.copying import move_into_place
from bot.storage.database import Database
from bot.storage.schema import metadata
from bot.times import DAY

log = logging.getLogger(__name__)

KEEP_DAYS = 30  # This is longer than the bot's backups last, for those that an operator makes.
_BEHIND = ".behind"  # A list with this ending has missed someone, and a restore then says so.


class _List(BaseModel):
    complete_from: float
    erased: list[tuple[float, KeptOut]] = []  # Each is when someone was forgotten, and who.


class Forgotten(NamedTuple):
    user_ids: list[int]
    complete: bool  # The list reaches back to when the backup was made.

    def text(self) -> str:
        erased = f"People erased again, who used /forget-me after the backup: {len(self.user_ids)}."
        return erased if self.complete else f"{erased} {INCOMPLETE}"


INCOMPLETE = "Others could not be, as there is no list of them that goes back as far as the backup."


class Erasures:
    """Each of the files holds the whole list, and the first is beside the database."""

    def __init__(self, files: Sequence[Path], now: Callable[[], float]) -> None:
        self._files, self._now = files, now
        self._changing = asyncio.Lock()
        self._unsaved: list[tuple[float, KeptOut]] = []

    async def add(self, user_id: int) -> None:
        self._unsaved.append((self._now(), KeptOut().adding(user_id)))
        await self.save()

    async def catch_up(self) -> bool:
        """Try again to save what a full or absent disk refused. Return whether all is saved."""
        if self._unsaved:
            await self.save()
        return not self._unsaved

    def doubt(self) -> str:
        """A list on another disk may have missed people while that disk was away."""
        found = [file for file in self._files if file.exists()]
        if not found or found[0] == self._files[0]:
            return ""
        saved = datetime.fromtimestamp(found[0].stat().st_mtime, UTC)
        return f"The list of people who used /forget-me goes up to {saved:%Y-%m-%d %H:%M} UTC."

    async def since(self, copied_at: float, database: Database) -> Forgotten:
        """Find the people in a restored database who were forgotten after it was copied."""
        known = await asyncio.to_thread(self._read)
        later = [who for erased_at, who in known.erased if erased_at >= copied_at]
        columns = (table.c.user_id for table in metadata.sorted_tables if "user_id" in table.c)
        everyone = await database.read(sa.union(*map(sa.select, columns))) if later else ()
        found = [user_id for (user_id,) in everyone if any(user_id in who for who in later)]
        return Forgotten(found, known.complete_from <= copied_at)

    def _read(self) -> _List:
        whole, behind = _lists(self._files), _lists(f.with_suffix(_BEHIND) for f in self._files)
        return _List(
            complete_from=min((each.complete_from for each in whole), default=self._now()),
            erased=list(dict.fromkeys(entry for each in whole + behind for entry in each.erased)),
        )

    async def save(self) -> None:
        """Drop what is old, and add what is new. If there is no list, begin one."""

        def rewrite(added: list[tuple[float, KeptOut]]) -> bool:
            known, oldest = self._read(), self._now() - KEEP_DAYS * DAY
            kept = [entry for entry in (*known.erased, *added) if entry[0] >= oldest]
            text = _List(complete_from=max(known.complete_from, oldest), erased=kept)
            saved = [_write(file, text.model_dump_json(), bool(added)) for file in self._files]
            return all(saved)

        async with self._changing:
            added = list(self._unsaved)
            if await asyncio.to_thread(rewrite, added):
                del self._unsaved[: len(added)]


def _lists(files: Iterable[Path]) -> list[_List]:
    found = []
    for file in files:
        with suppress(OSError, ValidationError):
            found.append(_List.model_validate_json(file.read_bytes()))
    return found


def _write(file: Path, text: str, is_news: bool) -> bool:
    try:
        file.parent.mkdir(mode=0o700, exist_ok=True)
        partial = file.with_suffix(".partial")
        partial.write_text(text)
        move_into_place(partial, file)
        file.with_suffix(_BEHIND).unlink(missing_ok=True)
    except OSError as error:
        log.warning("the list of forgotten people was not saved in %s: %s", file, error.strerror)
        if is_news:
            with suppress(OSError):  # Renaming needs no room on the disk.
                file.replace(file.with_suffix(_BEHIND))
        return False
    return True
