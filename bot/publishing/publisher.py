"""Closes the gap between what each message shows and what the database holds.

That one job covers bursts, retries, deleted messages and restarts. Each slot is delivered by its
own short task, so a slow table never holds up a hand, nor one channel another. Only the publisher
stores posts: whoever learns something about a message hands it an amendment.
"""

import asyncio
import logging
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from bot import metrics
from bot.errors import DamagedTableError, NewerTableError, StorageError
from bot.publishing import amendments
from bot.publishing.amendments import Amendment
from bot.publishing.delivering import Delivering, UndeliveredError
from bot.publishing.work import Work
from bot.storage.cluster import Cluster
from bot.storage.tables import TableStore
from bot.tables.guests import with_clock_as_told
from bot.tables.model import Table
from bot.tables.paces import DAY
from bot.tables.posts import AnySlot, Posts, PostT, Slot
from bot.tasks import Tasks

log = logging.getLogger(__name__)

_TRIES_ONCE_CLOSED = 40
_LATE_AFTER = 10.0


_IDLE = Work()


class Publisher:
    def __init__(self, store: TableStore, cluster: Cluster, now: Callable[[], float]) -> None:
        self._store, self._cluster, self._now = store, cluster, now
        self._work: dict[int, Work] = {}
        self._tasks = Tasks()
        self.deliverer: Delivering[Any] | None = None
        self.retry: Callable[[float], None] = lambda when: None
        self.check_clock: Callable[[int], None] = lambda table_id: None

    @property
    def busy(self) -> int:
        return len(self._work)

    async def stop(self) -> None:
        await self._tasks.cancel(after=3.0)
        self.deliverer = None

    def changed(self, table: Table) -> None:
        """By this process."""
        if self.deliverer:
            work = self._work_on(table.id)
            work.version = max(work.version, table.version)
            self._go_on(table.id)

    def wake(self, table_id: int) -> None:
        """Read the table again: another process may have changed it."""
        self.forget(table_id)
        self._go_on(table_id)

    def forget(self, table_id: int) -> None:
        """Its row is not as it was last read."""
        if work := self._work.get(table_id):
            work.posts, work.outdated = None, True

    def _go_on(self, table_id: int) -> None:
        if self.deliverer is None:
            return
        work = self._work_on(table_id)
        work.woken.set()
        if not work.running:
            work.running = True
            self._tasks.spawn(self._run(table_id, work, self.deliverer))

    def amend(self, table_id: int, slot: Slot[PostT], amendment: Amendment[PostT]) -> None:
        self._work_on(table_id).note(slot, amendment)
        self._go_on(table_id)

    async def current(self, table_id: int, fresh: bool = True) -> tuple[Table, Posts] | None:
        """A table and its posts, with what is known of them but not yet stored."""
        work = self._work.get(table_id, _IDLE)
        table = self._store.remembered(table_id)
        posts = work.posts if self._cluster.still_publishes(table_id) else None
        if table is None or posts is None or table.version < work.version:
            if (found := await self._read(table_id, work, fresh)) is None:
                return None
            table, posts = found
        kept = posts.only_for(table.user_ids)
        if kept is not posts and work is not _IDLE:
            work.save_now = True  # someone may have asked to be forgotten
        return table, kept

    async def _read(self, table_id: int, work: Work, fresh: bool) -> tuple[Table, Posts] | None:
        saves = -1
        while saves != work.saves:  # a save during the read may be in neither the row nor the list
            saves, stored = work.saves, await self._store.load_with_posts(table_id, fresh)
        if stored is None:
            return None
        table, posts = stored
        for slot, amendment in work.unsaved:
            posts = posts.with_post(slot, amendment(posts[slot]))
        return table, posts

    async def posts(self, table_id: int) -> Posts:
        """Of a table that the caller has just loaded."""
        current = await self.current(table_id, fresh=False)
        return current[1] if current else Posts()

    @contextmanager
    def answering(self, table_id: int, slot: AnySlot) -> Iterator[None]:
        """Keep off a message while the answer to an interaction is updating it."""
        work = self._work_on(table_id)
        work.answering[slot] += 1
        if slot in work.delivering or work.answering[slot] > 1:
            work.contested.add(slot)
        try:
            yield
        finally:
            work.answering -= Counter([slot])
            work.resolve(slot)
            self._go_on(table_id)

    def _work_on(self, table_id: int) -> Work:
        return self._work.get(table_id) or self._work.setdefault(table_id, Work())

    async def _run(self, table_id: int, work: Work, deliverer: Delivering[Any]) -> None:
        try:
            while work.woken.is_set():
                work.woken.clear()
                async with self._cluster.claim("publish", table_id) as claimed:
                    if claimed:
                        await self._converge(table_id, work, deliverer)
                        work.posts = None
        except NewerTableError:
            work.unsaved.clear()
        except DamagedTableError:
            work.unsaved.clear()
            await self._store.postpone(table_id, self._now() + DAY)
        except Exception as error:
            if not isinstance(error, StorageError):
                log.exception("table %d: publishing failed", table_id)
            self.retry(self._now() + 20.0)
        finally:
            work.running, work.posts = False, None
            deliverer.release(table_id)
            if work.resting and not work.unsaved:
                del self._work[table_id]

    async def _converge(self, table_id: int, work: Work, deliverer: Delivering[Any]) -> None:
        while True:
            work.woken.clear()
            work.outdated = False
            current = await self.current(table_id)
            if current is None:
                work.unsaved.clear()
                return
            table, posts = current
            work.version = max(work.version, table.version)
            work.posts = None if work.outdated else posts
            retry_at = self._start_deliveries(table, posts, work, deliverer)
            resting = work.resting
            if resting or work.save_now:
                work.save_now, saved = False, len(work.unsaved)
                await self._store.save_posts(table, posts, resting=resting, retry_at=retry_at)
                del work.unsaved[:saved]
                work.saves += 1
                if retry_at is not None:
                    self.retry(retry_at)
            if resting and with_clock_as_told(table, posts, self._now()) is not table:
                self.check_clock(table_id)
            if not work.resting:
                await work.woken.wait()
            elif not work.woken.is_set():
                return

    def _start_deliveries(
        self, table: Table, posts: Posts, work: Work, deliverer: Delivering[Any]
    ) -> float | None:
        """Gives the time of the first that must wait."""
        put_off = deliverer.put_off(table, posts)
        retries = list(put_off.values())
        due = deliverer.wanted(table, posts, lambda s: work.is_free(s) and s not in put_off)
        for slot, wanted in due.items():
            post = posts[slot]
            if post.shows == wanted.key:
                continue
            if post.retry_at <= self._now():
                work.delivering.add(slot)
                news = wanted.is_news(post)
                self._tasks.spawn(self._deliver(table.id, slot, news, work, deliverer))
            elif table.is_open or post.failures < _TRIES_ONCE_CLOSED:
                retries.append(post.retry_at)
        return min(retries, default=None)

    async def _deliver(
        self, table_id: int, slot: AnySlot, news: bool, work: Work, deliverer: Delivering[Any]
    ) -> None:
        loop = asyncio.get_running_loop()
        alarm: asyncio.TimerHandle | None = None

        def note_lateness() -> None:
            nonlocal alarm
            queued = deliverer.is_queueing()
            work.save_now = True  # another process may serve the deadline
            self.amend(table_id, slot, amendments.running_late(stuck=not queued))
            self.check_clock(table_id)
            alarm = loop.call_later(_LATE_AFTER, note_lateness) if queued else None

        if news:
            alarm = loop.call_later(_LATE_AFTER, note_lateness)
        try:
            await self._deliver_latest(table_id, slot, work, deliverer)
        except Exception as error:
            _log_failure(table_id, slot, error)
            refused = isinstance(error, UndeliveredError) and error.refused
            work.note(slot, amendments.failed(self._now(), refused, news))
        finally:
            if alarm:
                alarm.cancel()
            work.delivering.discard(slot)
            work.resolve(slot)
        self._go_on(table_id)

    async def _deliver_latest(
        self, table_id: int, slot: AnySlot, work: Work, deliverer: Delivering[Any]
    ) -> None:
        if current := await self.current(table_id):
            await deliverer.give_way(slot, current[1][slot])
            current = await self.current(table_id)  # turns taken meanwhile are skipped
        if current is None or work.answering[slot]:
            work.contested.discard(slot)
            return
        table, posts = current
        wanted, before = deliverer.wanted(table, posts, slot.__eq__).get(slot), posts[slot]
        if wanted is None or wanted.key == before.shows:
            return
        began, after = self._now(), await deliverer.deliver(table, posts, slot, wanted)
        # A new message is stored at once: forgetting it would mean sending it twice.
        work.save_now |= after.message_id != before.message_id
        work.note(slot, amendments.delivered(before, after, self._now()))
        if before.late or self._now() >= began + _LATE_AFTER:
            self.check_clock(table_id)


def _log_failure(table_id: int, slot: AnySlot, error: Exception) -> None:
    metrics.DELIVERY_FAILURES.inc()
    if isinstance(error, UndeliveredError | StorageError):
        cause = error.cause if isinstance(error, StorageError) else error
        log.warning("table %d: its %s will be retried: %s", table_id, slot.role, cause)
    else:
        log.error("table %d: its %s failed", table_id, slot.role, exc_info=error)
