"""Work that must be done even if the process dies first. The timer says when."""

import logging
from collections.abc import Awaitable, Callable, Collection, Mapping
from dataclasses import dataclass
from math import inf
from typing import NamedTuple

import sqlalchemy as sa

from bot.errors import NewerTableError, StorageError
from bot.events import Event
from bot.storage.cluster import Cluster
from bot.storage.database import Database
from bot.storage.schema import jobs
from bot.times import MINUTE

log = logging.getLogger(__name__)

# A handler is given the subject, and returns when to run again, if ever. A crash may repeat it.
JobHandler = Callable[[int], Awaitable[float | None]]


class Job(NamedTuple):
    """Work for the timer. There is at most one job of each kind for a subject."""

    kind: str
    subject: int = 0


class DueJob(NamedTuple):
    id: int
    kind: str
    subject: int
    requests: int


class JobQueue:
    def __init__(self, database: Database) -> None:
        self._db = database
        self.requested: Event[float] = Event()  # A job is due at this time.

    async def request(self, job: Job, due_at: float) -> None:
        await self._db.write(self.requesting(job, due_at))
        self.requested.emit(due_at)

    def requesting(self, job: Job, due_at: float) -> sa.Executable:
        """Return the statement, for a transaction. The caller emits `requested` once it commits."""
        insert = self._db.insert(jobs).values(**job._asdict(), due_at=due_at, requests=1)
        sooner = sa.case((jobs.c.due_at < due_at, jobs.c.due_at), else_=due_at)
        again = {"due_at": sooner, "requests": jobs.c.requests + 1}
        return insert.on_conflict_do_update(index_elements=["kind", "subject"], set_=again)

    async def due(
        self, kinds: Collection[str], now: float, only: int | None = None
    ) -> list[DueJob]:
        query = sa.select(jobs.c.id, jobs.c.kind, jobs.c.subject, jobs.c.requests)
        query = query.where(jobs.c.kind.in_(kinds), jobs.c.due_at <= now)
        if only is not None:
            query = query.where(jobs.c.id == only)
        return [DueJob(*row) for row in await self._db.read(query)]

    async def next_due(self, now: float) -> float:
        soonest = sa.select(sa.func.min(jobs.c.due_at)).where(jobs.c.due_at > now)
        return await self._db.scalar(soonest) or inf

    async def done(self, job: DueJob, again_at: float | None) -> None:
        """A job that was asked for again while it ran stays due."""
        same = (jobs.c.id == job.id, jobs.c.requests == job.requests)
        if again_at is None:
            await self._db.write(sa.delete(jobs).where(*same))
        else:
            await self._db.write(sa.update(jobs).where(*same).values(due_at=again_at))


@dataclass
class JobRunner:
    queue: JobQueue
    handlers: Mapping[str, JobHandler]  # A job with no handler is left for a version that has one.
    cluster: Cluster
    now: Callable[[], float]

    async def due(self) -> list[int]:
        return [job.id for job in await self.queue.due(self.handlers, self.now())]

    async def run(self, job_id: int) -> None:
        async with self.cluster.claim(job_id) as claimed:
            # Read again, as another process may have just done it.
            for job in await self.queue.due(self.handlers, self.now(), job_id) if claimed else ():
                try:
                    again_at = await self.handlers[job.kind](job.subject)
                except Exception as error:
                    if not isinstance(error, StorageError | NewerTableError):
                        log.exception("a %s job failed, and will be retried", job.kind)
                    again_at = self.now() + MINUTE
                await self.queue.done(job, again_at)
                # It may have been requested again while it ran.
                self.queue.requested.emit(self.now())
