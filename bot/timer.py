"""One re-armed timer serves every deadline, computer's turn, retry and job in the database."""

import asyncio
import logging
from collections.abc import Callable, Sequence
from math import inf
from typing import Any

from bot.computer_turns import ComputerTurns
from bot.errors import DamagedTableError, NewerTableError, StorageError
from bot.publishing.posts import PING, MessageState, MessageStates, dm
from bot.publishing.publisher import LATE_AFTER, Publisher
from bot.storage.cluster import Cluster
from bot.storage.jobs import JobRunner
from bot.storage.notes import Heartbeat
from bot.tables import clock
from bot.tables.model import Table
from bot.tables.parts import TIMINGS, Heard
from bot.tables.service import TableService
from bot.tables.store import TableStore
from bot.tasks import Tasks
from bot.times import DAY, HOUR, MINUTE

log = logging.getLogger(__name__)

_BATCH = 200
_RETRY = 15.0
_LIVE_TURN = TIMINGS["live"].turn
# With a deadline this near, the heartbeat is kept this fresh, so that a crash's length is known.
_NEAR, _BEAT_EVERY = 2 * HOUR, 5 * MINUTE


class Timer:
    def __init__(
        self,
        store: TableStore,
        tables: TableService,
        computers: ComputerTurns,
        publisher: Publisher[Table],
        other_publishers: Sequence[Publisher[Any]],
        heard: Callable[[Table, MessageStates], Heard],
        cluster: Cluster,
        jobs: JobRunner,
        heartbeat: Heartbeat,
        now: Callable[[], float],
    ) -> None:
        """`heard` says what has become of the news of the turn in progress."""
        self._store, self._tables, self._computers = store, tables, computers
        self._publisher, self._publishers = publisher, (publisher, *other_publishers)
        self._heard, self._cluster, self._jobs = heard, cluster, jobs
        self._heartbeat, self._now = heartbeat, now
        self._tasks = Tasks()
        self._serving: set[int] = set()
        self._running_jobs: set[int] = set()
        self._newer: set[int] = set()  # This version must leave these tables as they are.
        self._handle: asyncio.TimerHandle | None = None
        self._wakes_at = inf  # This is by the loop's clock, which never jumps.
        self._sweeping: asyncio.Task[None] | None = None
        self._next_sweep: float | None = None  # It is to look this many seconds ahead.
        self._running = False
        store.changed.subscribe(self._changed)
        store.changed.subscribe(computers.expect)
        publisher.saved.subscribe(self._messages_saved)
        jobs.queue.requested.subscribe(self._wake_by)
        for each in self._publishers:
            each.retry_due.subscribe(self._wake_by)

    def start(self) -> None:
        """Begin, or begin again after an outage, with a look at every live game's clock."""
        self._running = True
        self._sweep_soon(ahead=_LIVE_TURN)

    async def stop(self) -> None:
        was_running, self._running = self._running, False
        if self._handle:
            self._handle.cancel()
        await self._tasks.cancel()
        if was_running:
            await self._heartbeat.last_beat()

    def _changed(self, table: Table) -> None:
        self._check_clock()
        due = clock.due_at(table)
        if due is not None and due <= self._now():
            self._start_serving(table.id)
        elif due is not None:
            self._wake_by(self._next_check(due))
        elif table.policy.on_end_job:
            self._wake_by(self._now())

    def _messages_saved(self, saved: tuple[Table, MessageStates]) -> None:
        """Look at a clock that should start, stop or begin again because of a message."""
        table, posts = saved
        now, heard = self._now(), self._heard(table, posts)
        was_late = self._notified_at(table, posts) - table.clock.set_at
        # While news is still late, the clock begins again only now and then.
        margin = LATE_AFTER / 2 if self._is_late(table, posts) else 0
        if was_late > margin or clock.with_heard(table, heard, now) is not table:
            self._start_serving(table.id)

    def _wake_by(self, when: float) -> None:
        if not self._running or when == inf:
            return
        loop = asyncio.get_running_loop()
        # The extra millisecond keeps rounding from waking it too early, again and again.
        delay = max(0.0, when - self._now()) + 0.001
        if loop.time() + delay < self._wakes_at:
            if self._handle:
                self._handle.cancel()
            self._wakes_at, self._handle = loop.time() + delay, loop.call_later(delay, self._wake)

    def _start_serving(self, table_id: int) -> None:
        if self._running and table_id not in self._serving and table_id not in self._newer:
            self._serving.add(table_id)
            self._tasks.spawn(self._serve(table_id))

    def _wake(self) -> None:
        self._handle, self._wakes_at = None, inf
        self._sweep_soon()

    def _next_check(self, due: float) -> float:
        return min(due, max(due - _NEAR, self._now() + _BEAT_EVERY))

    def _check_clock(self) -> None:
        if self._running and (step := self._cluster.outages.clock_step()):
            log.warning("the wall clock has jumped by %+.0f s", step)
            self._sweep_soon(ahead=_LIVE_TURN + max(0.0, -step))

    def _sweep_soon(self, ahead: float = 0.0) -> None:
        """Only one sweep runs at a time. All that are asked for meanwhile become one more."""
        self._next_sweep = max(ahead, self._next_sweep or 0.0)
        if self._sweeping is None or self._sweeping.done():
            self._sweeping = self._tasks.spawn(self._sweep_while_asked())

    async def _sweep_while_asked(self) -> None:
        while (ahead := self._next_sweep) is not None:
            self._next_sweep = None
            try:
                await self._sweep(ahead)
            except Exception as error:
                if not isinstance(error, StorageError):
                    log.exception("the timer failed, and will try again")
                self._wake_by(self._now() + _RETRY)

    async def _sweep(self, ahead: float) -> None:
        self._check_clock()
        now, passed_over = self._now(), len(self._newer)
        await self._cluster.look_around()
        # The tables that are due ahead are live games, which are few enough to take in one go.
        due = await self._store.due(now, now + ahead, _BATCH + len(self._serving) + passed_over)
        for table_id in due:
            self._start_serving(table_id)
            await asyncio.sleep(0)  # Each may need replaying, so taps come between.
        for job_id in set(await self._jobs.due()) - self._running_jobs:
            self._running_jobs.add(job_id)
            self._tasks.spawn(self._run_job(job_id))
        coming = [await each.catch_up(now, now + ahead) for each in self._publishers]
        coming += await self._store.next_due(now), await self._jobs.queue.next_due(now)
        if len(due) >= _BATCH + passed_over:
            self._wake_by(now + 1.0)
        self._wake_by(min(self._next_check(min(coming)), now + self._cluster.longest_sleep))
        await self._heartbeat.beat()

    async def _run_job(self, job_id: int) -> None:
        try:
            await self._jobs.run(job_id)
        except StorageError:
            self._wake_by(self._now() + _RETRY)
        finally:
            self._running_jobs.discard(job_id)

    async def _serve(self, table_id: int) -> None:
        table = None
        try:
            async with self._cluster.claim(table_id) as claimed:
                if claimed:
                    await self._serve_clock(table_id)
            table = await self._store.load(table_id) if claimed else None
        except NewerTableError:
            self._newer.add(table_id)
        except DamagedTableError:
            await self._store.postpone(table_id, self._now() + DAY)
        except Exception as error:
            if not isinstance(error, StorageError):
                log.exception("table %d: its clock failed", table_id)
            self._wake_by(self._now() + _RETRY)
        finally:
            self._serving.discard(table_id)
        if table:
            self._changed(table)

    async def _serve_clock(self, table_id: int) -> None:
        current = await self._publisher.current(table_id)
        if current is None:
            return
        self._check_clock()
        seen, posts = current
        outages, notified_at = await self._tables.outages_at(seen), self._notified_at(seen, posts)

        def tick(table: Table, now: float) -> Table:
            table = clock.with_heard(table, self._heard(table, posts), now)
            return clock.tick(table, now, outages, notified_at)

        table = await self._tables.change(table_id, tick)
        if clock.computer_to_act(table) or clock.overdue(table, self._now()):
            await self._computers.take_turn(table)

    def _notified_at(self, table: Table, posts: MessageStates) -> float:
        """Return when late news of a turn last arrived, or the present if it is still late."""
        if self._is_late(table, posts):
            return self._now()
        news = _turn_news(table, posts)
        times = [post.arrived_late_at for post in news]
        if any(post.late for post in news) and not table.clock.reminded:
            times.append(posts[PING].sent_at)  # The ping has come in the hand's place.
        return min(max(times, default=0.0), self._now())

    def _is_late(self, table: Table, posts: MessageStates) -> bool:
        """Either a hand or a ping is enough. Nor is news late once it has been given up on."""
        late = any(post.late for post in _turn_news(table, posts))
        return late and self._heard(table, posts) == "pending"


def _turn_news(table: Table, posts: MessageStates) -> tuple[MessageState, ...]:
    """Return the hand and the ping that tell the player on the clock of their turn."""
    if table.clock.deadline is None or table.to_act is None:
        return ()
    return posts[dm(table.seats[table.to_act].user_id or 0)], posts[PING]
