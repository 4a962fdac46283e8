"""Doing the work that job rows ask for. The timer says when."""

import logging
from collections.abc import Awaitable, Callable

from bot.errors import StorageError
from bot.storage.cluster import Cluster
from bot.storage.database import Database
from bot.storage.jobs import JobStore
from bot.tables.model import Job
from bot.tables.paces import MINUTE

log = logging.getLogger(__name__)

# Given the subject, does the work and says when to run again, if ever. A kill may repeat it.
Handler = Callable[[int], Awaitable[float | None]]


class Jobs:
    def __init__(self, database: Database, cluster: Cluster, now: Callable[[], float]) -> None:
        self._db, self._store, self._cluster, self._now = database, JobStore(database), cluster, now
        self.handlers: dict[str, Handler] = {}  # a kind with none is left for a version that has
        self.expect: Callable[[float], None] = lambda when: None

    async def request(self, job: Job, due_at: float) -> None:
        await self._db.write(self._store.request(job, due_at))
        self.expect(due_at)

    async def drop_all_for(self, subject: int) -> None:
        await self._store.drop_all_for(subject)

    async def due(self) -> list[int]:
        return [job.id for job in await self._store.due(self.handlers, self._now())]

    async def run(self, job_id: int) -> None:
        async with self._cluster.claim("job", job_id) as claimed:
            # Read again, as another process may have just done it.
            for job in await self._store.due(self.handlers, self._now(), job_id) if claimed else ():
                try:
                    again_at = await self.handlers[job.kind](job.subject)
                except Exception as error:
                    if not isinstance(error, StorageError):
                        log.exception("a %s job failed, and will be retried", job.kind)
                    again_at = self._now() + MINUTE
                await self._store.done(job, again_at)
                self.expect(self._now())  # it may have been asked for again meanwhile
