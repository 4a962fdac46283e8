"""Doing the work that job rows ask for. The timer says when."""

import logging
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass

from bot.errors import StorageError
from bot.storage.cluster import Cluster
from bot.storage.jobs import JobQueue
from bot.times import MINUTE

log = logging.getLogger(__name__)

# A handler is given the subject, and returns when to run again, if ever. A crash may repeat it.
JobHandler = Callable[[int], Awaitable[float | None]]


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
                    if not isinstance(error, StorageError):
                        log.exception("a %s job failed, and will be retried", job.kind)
                    again_at = self.now() + MINUTE
                await self.queue.done(job, again_at)
                # It may have been requested again while it ran.
                self.queue.requested.emit(self.now())
