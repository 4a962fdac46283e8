"""Storing and finding requests. Each change is a compare-and-swap, and asks for the next step."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Any

import sqlalchemy as sa
from pydantic import TypeAdapter
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.errors import RefusalError
from bot.lifecycle import delete_in_batches
from bot.matchmaking.blocks import holds
from bot.matchmaking.digests import Digest
from bot.matchmaking.model import MOST_REQUESTS, Request, Wanted
from bot.publishing.posts import MessageStates
from bot.publishing.store import PUBLISH_BACKSTOP, SubjectStore, read_posts
from bot.storage.database import Database
from bot.storage.jobs import Job, JobQueue
from bot.storage.schema import blocks, people, requests
from bot.times import DAY
from games.words import tr

# The subject of the first is a request that waits, and of the second a match.
LOOK, SETTLE = "look", "settle-match"
_CANDIDATES = 25

_REQUEST = TypeAdapter(Request)
_IS_OPEN = requests.c.closed_at.is_(None)
_SAVE = sa.update(requests).where(requests.c.id == sa.bindparam("request_id"))
Query = sa.Select[*tuple[Any, ...]]


def _where(*conditions: sa.ColumnElement[bool]) -> Query:
    return sa.select(requests.c.details).where(*conditions)


def _pool(wanted: Wanted) -> str:
    return f"{wanted.game} {wanted.pace} {wanted.players}"


def _next_steps(request: Request) -> list[Job]:
    if request.pairing:
        return [Job(SETTLE, request.pairing.match_id)]
    return [Job(LOOK, request.id)] if request.is_open else []


class RequestStore(SubjectStore[Request]):
    def __init__(
        self, database: Database, jobs: JobQueue, digest: Digest, now: Callable[[], float]
    ) -> None:
        super().__init__(database, requests)
        self._jobs, self._digest, self._now = jobs, digest, now

    async def _find(self, query: Query) -> list[Request]:
        return [_REQUEST.validate_json(row.details) for row in await self._db.read(query)]

    async def load(self, request_id: int) -> Request | None:
        return next(iter(await self._find(_where(requests.c.id == request_id))), None)

    async def load_with_posts(
        self, subject_id: int, fresh: bool = True
    ) -> tuple[Request, MessageStates] | None:
        return next(iter(await self._find_with_posts(requests.c.id == subject_id)), None)

    async def in_match(self, match_id: int) -> list[tuple[Request, MessageStates]]:
        return await self._find_with_posts(_IS_OPEN, requests.c.match_id == match_id)

    async def _find_with_posts(
        self, *conditions: sa.ColumnElement[bool]
    ) -> list[tuple[Request, MessageStates]]:
        query = _where(*conditions).add_columns(requests.c.posts).order_by(requests.c.id)
        rows = await self._db.read(query)
        return [(_REQUEST.validate_json(row.details), read_posts(row.posts)) for row in rows]

    async def open_where(self, **columns: object) -> list[Request]:
        """Return the open requests whose columns have these values, oldest first."""
        return await self._find(_where(_IS_OPEN).filter_by(**columns).order_by(requests.c.id))

    async def waiting_in(self, guild_id: int, viewer: int) -> list[Request]:
        """Return those of a server's requests that no block hides from this person."""
        query = self._others(viewer, anywhere=False).where(requests.c.pool.is_not(None))
        return await self._find(query.filter_by(guild_id=guild_id).order_by(requests.c.id))

    async def candidates_in_server(self, request: Request) -> list[Request]:
        if request.guild_id is None:
            return []
        query = self._candidates(request, anywhere=False).filter_by(guild_id=request.guild_id)
        own, rating = request.rating, requests.c.rating
        # The index gives the nearest on either side, where sorting by distance would read them all.
        queries = [
            query.where(rating >= own).order_by(rating, requests.c.id),
            query.where(rating < own).order_by(rating.desc(), requests.c.id),
            *([query.filter_by(id=request.joins)] if request.joins else []),
        ]
        found = {each.id: each for query in queries for each in await self._find(query)}
        return sorted(
            found.values(), key=lambda e: (e.id != request.joins, abs(e.rating - own), e.id)
        )

    async def candidates_anywhere(self, request: Request) -> list[Request]:
        if not request.anywhere:
            return []
        query = self._candidates(request, anywhere=True).filter_by(anywhere=True)
        return await self._find(query.order_by(requests.c.id))

    def _candidates(self, request: Request, anywhere: bool) -> Query:
        others = self._others(request.user_id, anywhere)
        return others.filter_by(pool=_pool(request.wanted)).limit(_CANDIDATES)

    def _others(self, user_id: int, anywhere: bool) -> Query:
        blocked = sa.select(blocks.c.digest).filter_by(user_id=user_id)
        blockers = sa.select(blocks.c.user_id).filter_by(digest=self._digest(user_id))
        return _where(
            requests.c.user_id != user_id,
            requests.c.digest.not_in(blocked.where(holds(anywhere))),
            requests.c.user_id.not_in(blockers.where(holds(anywhere))),
        )

    async def insert(self, request: Request) -> Request:
        """Store it, unless its owner has just asked for the same. Return the one that stands."""
        user_id = request.user_id
        async with self._db.transaction() as connection:
            # Locking the person keeps two commands at once from both passing the limit.
            await connection.execute(sa.select(people).filter_by(user_id=user_id).with_for_update())
            if same := already_asked(request, await self.lock_open(connection, [user_id])):
                return same
            fixed = {"user_id": user_id, "digest": self._digest(user_id), "rating": request.rating}
            row = {"id": request.id, "guild_id": request.guild_id, **fixed, **self._row(request)}
            await connection.execute(sa.insert(requests).values(row))
            await self._request_jobs(connection, [request])
        self._jobs.requested.emit(self._now())
        return request

    async def lock_open(
        self, connection: AsyncConnection, user_ids: Iterable[int]
    ) -> list[Request]:
        return await self._lock(connection, _IS_OPEN, requests.c.user_id.in_(list(user_ids)))

    async def _lock(
        self, connection: AsyncConnection, *conditions: sa.ColumnElement[bool]
    ) -> list[Request]:
        """Rows are always locked in the order of their ids, so no two transactions deadlock."""
        query = _where(*conditions).order_by(requests.c.id).with_for_update()
        return [_REQUEST.validate_json(row.details) for row in await connection.execute(query)]

    async def swap(self, before: Sequence[Request], after: Sequence[Request]) -> bool:
        """Store all of `after` if all of `before` still stand, and otherwise nothing."""
        seen = {each.id: each.version for each in before}
        async with self._db.transaction() as connection:
            latest = await self._lock(connection, requests.c.id.in_(seen))
            if {each.id: each.version for each in latest} != seen:
                return False
            stored = await self.write(connection, before, after, PUBLISH_BACKSTOP)
        for each in stored:
            self.changed.emit(each)
        self._jobs.requested.emit(self._now())
        return True

    async def change(self, request_id: int, change: Callable[[Request], Request]) -> None:
        """The change is worked out afresh if another lands first."""
        while (before := await self.load(request_id)) and (after := change(before)) != before:
            if await self.swap([before], [after]):
                return

    async def write(
        self,
        connection: AsyncConnection,
        before: Sequence[Request],
        after: Sequence[Request],
        publish_in: float = 0.0,
    ) -> list[Request]:
        """Replace rows that the transaction has locked. The timer takes up their messages."""
        changed = [(old, new) for old, new in zip(before, after, strict=True) if old != new]
        stored = [replace(new, version=new.version + 1) for _, new in changed]
        due = {"publish_at": self._now() + publish_in}
        if rows := [{"request_id": each.id, **self._row(each), **due} for each in stored]:
            await connection.execute(_SAVE, rows)
        # A match that a request has left must hear of it too.
        await self._request_jobs(connection, [*stored, *(old for old, _ in changed if old.pairing)])
        return stored

    async def _request_jobs(self, connection: AsyncConnection, changed: list[Request]) -> None:
        for job in sorted({job for each in changed for job in _next_steps(each)}):
            await connection.execute(self._jobs.requesting(job, self._now()))

    def _row(self, request: Request) -> dict[str, Any]:
        return {
            "version": request.version,
            "pool": _pool(request.wanted) if request.is_waiting else None,
            "anywhere": request.anywhere,
            "match_id": request.pairing.match_id if request.pairing else None,
            "closed_at": None if request.is_open else self._now(),
            "details": _REQUEST.dump_json(request).decode(),
        }

    async def look_again(self, user_id: int) -> None:
        for request in await self.open_where(user_id=user_id):
            await self._jobs.request(Job(LOOK, request.id), self._now())

    async def erase(self, user_id: int) -> None:
        await self._delete(requests.c.user_id == user_id)

    async def prune(self, departed: Sequence[int]) -> None:
        """An ended request is kept only until its owner has been told."""
        ended = requests.c.closed_at < self._now() - DAY
        await self._delete(ended | requests.c.guild_id.in_(departed))

    async def _delete(self, where: sa.ColumnElement[bool]) -> None:
        for request_id in await delete_in_batches(self._db, requests.c.id, where):
            self.evicted.emit(request_id)


def already_asked(request: Request, theirs: Sequence[Request]) -> Request | None:
    """Return the owner's open request for the same thing, or refuse if they may have no more."""
    same = next(filter(request.repeats, theirs), None)
    if same is None and len(theirs) >= MOST_REQUESTS:
        raise RefusalError(
            tr(
                "You can have {most} requests at once. `/games` lists yours, "
                "and **Stop looking** ends one.",
                most=MOST_REQUESTS,
            )
        )
    return same
