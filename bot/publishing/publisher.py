"""Closes the gap between what each message shows and what the database holds.

That one job covers bursts, retries, deleted messages and restarts. Each slot is delivered by its
own short task, so a slow table never holds up a hand, nor one channel another.
"""

import asyncio
import logging
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Protocol

from bot import metrics
from bot.errors import StorageError, UnreadableTableError
from bot.storage.cluster import Cluster
from bot.storage.tables import TableStore
from bot.tables.clock import DAY, HOUR, MINUTE
from bot.tables.model import Table
from bot.tables.posts import Post, Posts
from bot.tasks import Tasks

log = logging.getLogger(__name__)

Amendment = Callable[[Post], Post]
_QUICK_TRIES, _TRIES_ONCE_CLOSED = 30, 40


class UndeliveredError(Exception):
    """A message that could not be delivered now. The text is safe to log."""

    def __init__(self, cause: str, *, refused: bool = False) -> None:
        super().__init__(cause)
        self.refused = refused


class Deliverer(Protocol):
    def wanted(self, table: Table, posts: Posts) -> Mapping[str, str]:
        """For each slot in use, a short key for what it should show. Most urgent first."""

    async def give_way(self, slot: str, post: Post) -> None:
        """Wait while more urgent messages need the room."""

    async def deliver(self, table: Table, posts: Posts, slot: str, key: str) -> Post: ...

    def release(self, table_id: int) -> None:
        """A closed table has been shown for the last time."""


@dataclass
class _Work:
    """What this process has in hand for one table. It is dropped as soon as it is empty."""

    unsaved: list[tuple[str, Amendment]] = field(default_factory=list)
    answering: Counter[str] = field(default_factory=Counter)
    delivering: set[str] = field(default_factory=set)
    contested: set[str] = field(default_factory=set)
    woken: asyncio.Event = field(default_factory=asyncio.Event)
    saves: int = 0
    sent_new: bool = False
    running: bool = False


_IDLE = _Work()


def unshown(post: Post) -> Post:
    """The amendment that has a slot delivered again, at once."""
    return replace(post, shows="", pictures="", failures=0, retry_at=0.0)


class Publisher:
    def __init__(self, store: TableStore, cluster: Cluster, now: Callable[[], float]) -> None:
        self._store, self._cluster, self._now = store, cluster, now
        self._work: dict[int, _Work] = {}
        self._tasks = Tasks()
        self.courier: Deliverer | None = None
        self.retry: Callable[[float], None] = lambda when: None

    @property
    def busy(self) -> int:
        return len(self._work)

    async def stop(self) -> None:
        await self._tasks.cancel(after=3.0)
        self.courier = None

    def wake(self, table_id: int) -> None:
        if self.courier is None:
            return
        work = self._work_on(table_id)
        work.woken.set()
        if not work.running:
            work.running = True
            self._tasks.spawn(self._run(table_id, work, self.courier))

    def amend(self, table_id: int, slot: str, amendment: Amendment) -> None:
        """Note something learnt about a message. Only the publisher ever stores posts."""
        self._work_on(table_id).unsaved.append((slot, amendment))
        self.wake(table_id)

    async def current(self, table_id: int) -> tuple[Table, Posts] | None:
        """A table and its posts, with what is known of them but not yet stored."""
        work, saves = self._work.get(table_id, _IDLE), -1
        while saves != work.saves:  # a save during the read may be in neither the row nor the list
            saves, stored = work.saves, await self._store.load_with_posts(table_id)
        if stored is None:
            return None
        posts = dict(stored[1])
        for slot, amendment in work.unsaved:
            posts[slot] = amendment(posts.get(slot) or Post())
        return stored[0], posts

    @contextmanager
    def answering(self, table_id: int, slot: str) -> Iterator[None]:
        """Keep off a message while the answer to an interaction is updating it."""
        work = self._work_on(table_id)
        work.answering[slot] += 1
        contested = slot in work.delivering or work.answering[slot] > 1
        if contested:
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
    def _resolve(work: _Work, slot: str) -> None:
        """Two edits in flight may land in either order, so a third settles it."""
        if slot in work.contested and slot not in work.delivering and not work.answering[slot]:
            work.contested.discard(slot)
            work.unsaved.append((slot, unshown))

    async def _run(self, table_id: int, work: _Work, courier: Deliverer) -> None:
        try:
            while work.woken.is_set():
                work.woken.clear()
                async with self._cluster.claim("publish", table_id) as claimed:
                    if claimed:
                        await self._converge(table_id, work, courier)
        except UnreadableTableError:
            work.unsaved.clear()
            await self._store.postpone(table_id, self._now() + DAY)
        except Exception as error:
            if not isinstance(error, StorageError):
                log.exception("table %d: publishing failed", table_id)
            self.retry(self._now() + 20.0)
        finally:
            work.running = False
            if not (work.unsaved or work.answering or work.delivering):
                del self._work[table_id]

    async def _converge(self, table_id: int, work: _Work, courier: Deliverer) -> None:
        while True:
            work.woken.clear()
            current = await self.current(table_id)
            if current is None:
                work.unsaved.clear()
                return
            table, posts = current
            retries = []
            for slot, key in courier.wanted(table, posts).items():
                post = posts.get(slot) or Post()
                if post.shows == key or slot in work.delivering or work.answering[slot]:
                    continue
                if post.retry_at <= self._now():
                    work.delivering.add(slot)
                    self._tasks.spawn(self._deliver(table_id, slot, work, courier))
                elif table.is_open or post.failures < _TRIES_ONCE_CLOSED:
                    retries.append(post.retry_at)
            resting = not work.delivering and not work.answering
            # A new message is stored at once: forgetting it would mean sending it twice.
            if resting or work.sent_new:
                work.sent_new, saved = False, len(work.unsaved)
                retry_at = min(retries, default=None)
                await self._store.save_posts(table, posts, resting=resting, retry_at=retry_at)
                del work.unsaved[:saved]
                work.saves += 1
                if retry_at is not None:
                    self.retry(retry_at)
            if work.delivering:
                await work.woken.wait()
            elif not work.woken.is_set():
                if resting and not table.is_open:
                    courier.release(table_id)
                return

    async def _deliver(self, table_id: int, slot: str, work: _Work, courier: Deliverer) -> None:
        try:
            await self._deliver_latest(table_id, slot, work, courier)
        except Exception as error:
            work.unsaved.append((slot, self._put_off(table_id, slot, error)))
        finally:
            work.delivering.discard(slot)
            self._resolve(work, slot)
        self.wake(table_id)

    async def _deliver_latest(
        self, table_id: int, slot: str, work: _Work, courier: Deliverer
    ) -> None:
        if current := await self.current(table_id):
            await courier.give_way(slot, current[1].get(slot) or Post())
            current = await self.current(table_id)  # turns taken meanwhile are skipped
        if current is None or work.answering[slot]:
            work.contested.discard(slot)
            return
        table, posts = current
        key, before = courier.wanted(table, posts).get(slot), posts.get(slot) or Post()
        if key is None or key == before.shows:
            return
        post = replace(await courier.deliver(table, posts, slot, key), failures=0, retry_at=0.0)
        work.sent_new |= post.message_id != before.message_id
        work.unsaved.append((slot, lambda latest: _merged(before, post, latest)))

    def _put_off(self, table_id: int, slot: str, error: Exception) -> Amendment:
        metrics.DELIVERY_FAILURES.inc()
        if isinstance(error, UndeliveredError | StorageError):
            log.warning("table %d: %s will be retried: %s", table_id, slot, error)
        else:
            log.error("table %d: %s failed", table_id, slot, exc_info=error)
        refused = isinstance(error, UndeliveredError) and error.refused
        now = self._now()

        def put_off(post: Post) -> Post:
            retry_at = now + _backoff(post.failures, refused)
            delayed_at = post.delayed_at if refused else now
            return replace(
                post, failures=post.failures + 1, retry_at=retry_at, delayed_at=delayed_at
            )

        return put_off


def _backoff(failures: int, refused: bool) -> float:
    """A passing fault is retried well within a live turn, until it has lasted half an hour."""
    doubling = 2.0 ** min(failures, 10)
    if refused or failures >= _QUICK_TRIES:
        return min(30 * MINUTE * doubling, 6 * HOUR)
    return min(6 * doubling, MINUTE)


def _merged(before: Post, delivered: Post, latest: Post) -> Post:
    """A delivery's outcome, keeping what was learnt about the same message while it ran."""
    if delivered.message_id != before.message_id:
        return delivered
    if latest.message_id != before.message_id:
        return latest
    token = latest.token if latest.token != before.token else delivered.token
    return replace(delivered, token=token, buried=latest.buried)
