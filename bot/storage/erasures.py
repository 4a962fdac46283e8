"""Who has lately been forgotten, so that restoring a backup does not bring them back.

The list is a file of keyed digests, kept apart from the database since that may be what was lost.
"""

import asyncio
import logging
from collections.abc import Callable, Sequence
from contextlib import suppress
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
    """Each of the files holds the whole list. With none, nothing is noted."""

    def __init__(self, files: Sequence[Path], now: Callable[[], float]) -> None:
        self._files, self._now = files, now
        self._changing = asyncio.Lock()

    async def add(self, user_id: int) -> None:
        await self._rewrite([(self._now(), KeptOut().adding(user_id))])

    async def prune(self) -> None:
        """Drop what is old. If there is no list, begin one."""
        await self._rewrite([])

    async def since(self, copied_at: float, database: Database) -> Forgotten:
        """Find the people in a restored database who were forgotten after it was copied."""
        known = await asyncio.to_thread(self._read)
        later = [who for erased_at, who in known.erased if erased_at >= copied_at]
        columns = (table.c.user_id for table in metadata.sorted_tables if "user_id" in table.c)
        everyone = await database.read(sa.union(*map(sa.select, columns))) if later else ()
        found = [user_id for (user_id,) in everyone if any(user_id in who for who in later)]
        return Forgotten(found, known.complete_from <= copied_at)

    def _read(self) -> _List:
        lists = []
        for file in self._files:
            with suppress(OSError, ValidationError):
                lists.append(_List.model_validate_json(file.read_bytes()))
        return _List(
            complete_from=min((each.complete_from for each in lists), default=self._now()),
            erased=list(dict.fromkeys(entry for each in lists for entry in each.erased)),
        )

    async def _rewrite(self, added: list[tuple[float, KeptOut]]) -> None:
        def rewrite() -> None:
            known, oldest = self._read(), self._now() - KEEP_DAYS * DAY
            kept = [entry for entry in (*known.erased, *added) if entry[0] >= oldest]
            text = _List(complete_from=max(known.complete_from, oldest), erased=kept)
            for file in self._files:
                _write(file, text.model_dump_json())

        async with self._changing:
            await asyncio.to_thread(rewrite)


def _write(file: Path, text: str) -> None:
    try:
        file.parent.mkdir(mode=0o700, exist_ok=True)
        partial = file.with_suffix(".partial")
        partial.write_text(text)
        move_into_place(partial, file)
    except OSError as error:
        log.warning("the list of forgotten people was not saved in %s: %s", file, error.strerror)
        with suppress(OSError):  # With no list, a restore says that it may have missed someone.
            file.unlink()
