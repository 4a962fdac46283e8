"""What the publisher needs from the database, for any kind of subject that has messages."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from math import inf
from typing import Generic, Protocol, TypeVar

import sqlalchemy as sa
from pydantic import TypeAdapter

from bot.events import Event
from bot.publishing.posts import MessageStates
from bot.storage.database import Database

# The process that makes a change publishes it at once. Any other process will after this long.
PUBLISH_BACKSTOP = 15.0
_BACKSTOP_SLACK = 5.0
_POSTS = TypeAdapter(MessageStates)


class Subject(Protocol):
    """Something stored that messages show, such as a table or a tournament."""

    @property
    def id(self) -> int: ...

    @property
    def version(self) -> int: ...

    @property
    def is_open(self) -> bool: ...

    @property
    def user_ids(self) -> Sequence[int]: ...


SubjectT = TypeVar("SubjectT", bound=Subject)


def posts_json(posts: MessageStates) -> str:
    return _POSTS.dump_json(posts, exclude_defaults=True).decode()


def read_posts(text: str) -> MessageStates:
    return _POSTS.validate_json(text)


class SubjectStore(ABC, Generic[SubjectT]):
    """Its rows have the columns `id`, `version`, `posts` and `publish_at`.

    Every change sets `publish_at`, and only the publisher clears it, so a kill loses no message.
    """

    def __init__(self, database: Database, rows: sa.Table) -> None:
        self._db, self._rows = database, rows
        self.changed: Event[SubjectT] = Event()  # This process has stored a new version.
        self.evicted: Event[int] = Event()  # A row may no longer be as it was last read.
        if_level = (rows.c.version == sa.bindparam("seen"), sa.cast(sa.bindparam("at"), sa.Double))
        self._save_posts = (
            sa.update(rows)
            .where(rows.c.id == sa.bindparam("subject_id"))
            .values(publish_at=sa.case(if_level, else_=rows.c.publish_at))
        )

    @abstractmethod
    async def load_with_posts(
        self, subject_id: int, fresh: bool = True
    ) -> tuple[SubjectT, MessageStates] | None:
        """Unless `fresh`, it may lack what other processes did since this one last read it."""

    def remembered(self, subject_id: int) -> SubjectT | None:
        """Return the subject if it is in memory."""
        return None

    async def save_posts(
        self, subject: SubjectT, posts: MessageStates, *, level: bool, retry_at: float | None
    ) -> None:
        """If `level`, the messages show `subject`, except any that are retried at `retry_at`."""
        seen = subject.version if level else -1
        row = {"subject_id": subject.id, "posts": posts_json(posts), "seen": seen, "at": retry_at}
        await self._db.write(self._save_posts, row, flush=False)

    async def postpone_publishing(self, subject_id: int, until: float) -> None:
        await self._db.write(
            sa.update(self._rows).filter_by(id=subject_id).values(publish_at=until)
        )

    async def behind(self, now: float, horizon: float, limit: int) -> list[int]:
        return await self._due(self._rows.c.publish_at, now, horizon, limit)

    async def next_publish_at(self, now: float) -> float:
        # Under load a backstop is always about to pass, and none of them is urgent.
        return max(await self._next(self._rows.c.publish_at, now), now + _BACKSTOP_SLACK)

    async def _ids(self, query: sa.Executable) -> list[int]:
        return [row[0] for row in await self._db.read(query)]

    async def _due(
        self, when: sa.ColumnElement[float], now: float, horizon: float, limit: int
    ) -> list[int]:
        """Return up to `limit` rows whose time has passed, and all that fall before `horizon`.

        The newest come first, so that a backlog does not delay them.
        """
        ids = sa.select(self._rows.c.id)
        past = await self._ids(ids.where(when <= now).order_by(when.desc()).limit(limit))
        if horizon > now:
            return past + await self._ids(ids.where(when > now, when <= horizon))
        return past

    async def _next(self, when: sa.ColumnElement[float], now: float) -> float:
        return await self._db.scalar(sa.select(sa.func.min(when)).where(when > now)) or inf
