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
from dataclasses import dataclass, field
from typing import Any

from bot import metrics
from bot.errors import DamagedTableError, NewerTableError, StorageError
from bot.publishing import amendments
from bot.publishing.amendments import Amendment
from bot.publishing.delivering import Delivering, UndeliveredError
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


@dataclass
class _Work:
    """What this process has in hand for one table. It is dropped as soon as it is empty."""

    unsaved: list[tuple[AnySlot, Amendment[Any]]] = field(default_factory=list)
    answering: Counter[AnySlot] = field(default_factory=Counter)
    delivering: set[AnySlot] = field(default_factory=set)
    contested: set[AnySlot] = field(default_factory=set)
    woken: asyncio.Event = field(default_factory=asyncio.Event)
    saves: int = 0
    save_now: bool = False
    running: bool = False


_IDLE = _Work()


class Publisher:
    def __init__(self, store: TableStore, cluster: Cluster, now: Callable[[], float]) -> None:
        self._store, self._cluster, self._now = store, cluster, now
        self._work: dict[int, _Work] = {}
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

    def wake(self, table_id: int) -> None:
        if self.deliverer is None:
            return
        work = self._work_on(table_id)
        work.woken.set()
        if not work.running:
            work.running = True
            self._tasks.spawn(self._run(table_id, work, self.deliverer))

    def amend(self, table_id: int, slot: Slot[PostT], amendment: Amendment[PostT]) -> None:
        self._work_on(table_id).unsaved.append((slot, amendment))
        self.wake(table_id)

    async def current(self, table_id: int) -> tuple[Table, Posts] | None:
        """A table and its posts, with what is known of them but not yet stored."""
        work, saves = self._work.get(table_id, _IDLE), -1
        while saves != work.saves:  # a save during the read may be in neither the row nor the list
            saves, stored = work.saves, await self._store.load_with_posts(table_id)
        if stored is None:
            return None
        table, posts = stored
        for slot, amendment in work.unsaved:
            posts = posts.with_post(slot, amendment(posts[slot]))
        kept = posts.only_for(table.user_ids)
        if kept is not posts and work is not _IDLE:
            work.save_now = True  # someone may have asked to be forgotten
        return table, kept

    async def posts(self, table_id: int) -> Posts:
        current = await self.current(table_id)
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
            self._resolve(work, slot)
            self.wake(table_id)

    def _work_on(self, table_id: int) -> _Work:
        return self._work.get(table_id) or self._work.setdefault(table_id, _Work())

    @staticmethod
    def _resolve(work: _Work, slot: AnySlot) -> None:
        """Two edits in flight may land in either order, so a third settles it."""
        if slot in work.contested and slot not in work.delivering and not work.answering[slot]:
            work.contested.discard(slot)
            work.unsaved.append((slot, amendments.redraw))

    async def _run(self, table_id: int, work: _Work, deliverer: Delivering[Any]) -> None:
        try:
            while work.woken.is_set():
                work.woken.clear()
                async with self._cluster.claim("publish", table_id) as claimed:
                    if claimed:
                        await self._converge(table_id, work, deliverer)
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
            work.running = False
            deliverer.release(table_id)
            if not (work.unsaved or work.answering or work.delivering):
                del self._work[table_id]

    async def _converge(self, table_id: int, work: _Work, deliverer: Delivering[Any]) -> None:
        while True:
            work.woken.clear()
            current = await self.current(table_id)
            if current is None:
                work.unsaved.clear()
                return
            table, posts = current
            retries = []
            for slot, wanted in deliverer.wanted(table, posts).items():
                post = posts[slot]
                if post.shows == wanted.key or slot in work.delivering or work.answering[slot]:
                    continue
                if post.retry_at <= self._now():
                    work.delivering.add(slot)
                    news = wanted.is_news(post)
                    self._tasks.spawn(self._deliver(table_id, slot, news, work, deliverer))
                elif table.is_open or post.failures < _TRIES_ONCE_CLOSED:
                    retries.append(post.retry_at)
            resting = not work.delivering and not work.answering
            if resting or work.save_now:
                work.save_now, saved = False, len(work.unsaved)
                retry_at = min(retries, default=None)
                await self._store.save_posts(table, posts, resting=resting, retry_at=retry_at)
                del work.unsaved[:saved]
                work.saves += 1
                if retry_at is not None:
                    self.retry(retry_at)
            if resting and with_clock_as_told(table, posts, self._now()) is not table:
                self.check_clock(table_id)
            if work.delivering:
                await work.woken.wait()
            elif not work.woken.is_set():
                return

    async def _deliver(
        self, table_id: int, slot: AnySlot, news: bool, work: _Work, deliverer: Delivering[Any]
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
            work.unsaved.append((slot, amendments.failed(self._now(), refused, news)))
        finally:
            if alarm:
                alarm.cancel()
            work.delivering.discard(slot)
            self._resolve(work, slot)
        self.wake(table_id)

    async def _deliver_latest(
        self, table_id: int, slot: AnySlot, work: _Work, deliverer: Delivering[Any]
    ) -> None:
        if current := await self.current(table_id):
            await deliverer.give_way(slot, current[1][slot])
            current = await self.current(table_id)  # turns taken meanwhile are skipped
        if current is None or work.answering[slot]:
            work.contested.discard(slot)
            return
        table, posts = current
        wanted, before = deliverer.wanted(table, posts).get(slot), posts[slot]
        if wanted is None or wanted.key == before.shows:
            return
        began, after = self._now(), await deliverer.deliver(table, posts, slot, wanted)
        # A new message is stored at once: forgetting it would mean sending it twice.
        work.save_now |= after.message_id != before.message_id
        work.unsaved.append((slot, amendments.delivered(before, after, self._now())))
        if before.late or self._now() >= began + _LATE_AFTER:
            self.check_clock(table_id)


def _log_failure(table_id: int, slot: AnySlot, error: Exception) -> None:
    metrics.DELIVERY_FAILURES.inc()
    if isinstance(error, UndeliveredError | StorageError):
        cause = error.cause if isinstance(error, StorageError) else error
        log.warning("table %d: its %s will be retried: %s", table_id, slot.role, cause)
    else:
        log.error("table %d: its %s failed", table_id, slot.role, exc_info=error)
