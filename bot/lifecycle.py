"""The events that every feature with stored data must answer, and the one place that sends them."""

from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Sequence

import sqlalchemy as sa

from bot.settings import Settings
from bot.storage.database import Database
from bot.storage.erasures import Erasures, Forgotten
from bot.storage.jobs import Job, JobQueue
from bot.storage.marks import Marks
from bot.storage.notes import RESTORED, TO_ERASE, read_note, restored_from
from bot.storage.schema import guilds, notes
from bot.times import DAY, HOUR, MINUTE

PRUNE, _FLUSH = Job("prune"), Job("flush")
_BATCH = 200  # Each statement deletes this many rows, so that moves are stored in between.


class Lifecycle(ABC):
    """A feature that leaves out an event fails the type check. Any event may come twice."""

    @abstractmethod
    async def withdraw_person(self, user_id: int, alias: int) -> None:
        """Take a person out of all that is under way. Every feature does this before `forget`."""

    @abstractmethod
    async def forget_person(self, user_id: int, alias: int) -> None:
        """Erase a person. What others depend on may stay under `alias`, which is nobody's id."""

    @abstractmethod
    async def person_barred(self, guild_id: int, user_id: int) -> None:
        """A moderator has barred a person from a server's games."""

    @abstractmethod
    async def bot_removed(self, guild_id: int) -> None:
        """The bot is no longer in a server."""

    @abstractmethod
    async def backup_restored(self) -> None:
        """The database is a backup, so Discord may show things that it has lost."""

    @abstractmethod
    async def outage_ended(self) -> None:
        """Presses get through again, after a start or a lost connection."""

    @abstractmethod
    async def prune(self, ended_before: float, departed: Sequence[int]) -> None:
        """Delete what ended before that time, and all that belongs to the departed servers."""


class Features:
    """Sends each event to every feature, in the order in which they are given."""

    def __init__(
        self,
        features: Sequence[Lifecycle],
        alias_for: Callable[[int], Awaitable[int]],
        database: Database,
        jobs: JobQueue,
        marks: Marks,
        erasures: Erasures,
        settings: Settings,
        now: Callable[[], float],
    ) -> None:
        self.all, self._alias_for, self._db = features, alias_for, database
        self._jobs, self._settings, self._now = jobs, settings, now
        self._marks, self._erasures = marks, erasures
        self.handlers = {PRUNE.kind: self._prune, _FLUSH.kind: self._flush}

    async def forget_person(self, user_id: int) -> None:
        await self._erase(user_id)
        await self._erasures.add(user_id)  # This comes last, as any backup until now may hold them.

    async def _erase(self, user_id: int) -> None:
        alias = await self._alias_for(user_id)
        for feature in self.all:
            await feature.withdraw_person(user_id, alias)
        for feature in self.all:
            await feature.forget_person(user_id, alias)
        # It is done again later, once a backup's reader has left and any message has landed.
        await self._jobs.request(_FLUSH, self._now() + MINUTE)
        await self._db.flush_deleted()

    async def person_barred(self, guild_id: int, user_id: int) -> None:
        for feature in self.all:
            await feature.person_barred(guild_id, user_id)

    async def bot_removed(self, guild_id: int) -> None:
        for feature in self.all:
            await feature.bot_removed(guild_id)

    async def outage_ended(self) -> None:
        for feature in self.all:
            await feature.outage_ended()

    async def take_up_restore(self) -> Forgotten | None:
        """Call this before any press is taken. If the database is a backup, say who was erased."""
        copied_at, gone_back_to = await restored_from(self._db), await read_note(self._db, TO_ERASE)
        if copied_at is None and gone_back_to is None:
            return None
        since = float(gone_back_to or copied_at or 0)
        forgotten = await self._erasures.since(since, self._db)
        for user_id in forgotten.user_ids:
            await self._erase(user_id)
        for feature in self.all if copied_at is not None else ():
            await feature.backup_restored()
        await self._db.write(sa.delete(notes).where(notes.c.name.in_((RESTORED, TO_ERASE))))
        return forgotten

    async def _prune(self, _: int) -> float:
        now, settings = self._now(), self._settings
        long_gone = guilds.c.left_at < now - settings.keep_servers_days * DAY
        departed = await self._db.read(sa.select(guilds.c.id).where(long_gone).limit(_BATCH))
        for feature in self.all:
            await feature.prune(now - settings.keep_games_days * DAY, [row.id for row in departed])
        await self._marks.sweep()
        return now + (DAY if len(departed) < _BATCH else MINUTE)

    async def _flush(self, _: int) -> float | None:
        flushed, listed = await self._db.flush_deleted(), await self._erasures.catch_up()
        return None if flushed and listed else self._now() + (HOUR if flushed else MINUTE)


async def delete_in_batches(
    database: Database, key: sa.Column[int], where: sa.ColumnElement[bool]
) -> list[int]:
    """Delete the rows that match, and return their keys."""
    deleted: list[int] = []
    while found := await database.read(sa.select(key).where(where).limit(_BATCH)):
        keys = [row[0] for row in found]
        await database.write(sa.delete(key.table).where(key.in_(keys)))
        deleted += keys
    return deleted
