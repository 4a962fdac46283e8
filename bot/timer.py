"""One re-armed timer serves every deadline, computer's turn, retry and job in the database."""

import asyncio
import logging
from collections.abc import Callable
from math import inf

from bot.computer_turns import ComputerTurns
from bot.errors import DamagedTableError, NewerTableError, StorageError
from bot.jobs import Jobs
from bot.publishing.publisher import Publisher
from bot.storage.cluster import Cluster
from bot.storage.notes import Heartbeat
from bot.storage.tables import TableStore
from bot.table_service import TableService
from bot.tables import clock
from bot.tables.guests import with_clock_as_told
from bot.tables.model import Table
from bot.tables.paces import DAY, HOUR, MINUTE, TIMINGS
from bot.tables.posts import PING, Posts, dm
from bot.tasks import Tasks

log = logging.getLogger(__name__)

_BATCH = 200
_RETRY = 15.0
_SWAMPED = 500  # tables being published, past which a backlog is served more slowly
_LIVE_TURN = TIMINGS["live"].turn
# With a deadline this near, the heartbeat is kept this fresh, so that a crash's length is known.
_NEAR, _BEAT_EVERY = 2 * HOUR, 5 * MINUTE


class Timer:
    def __init__(
        self,
        store: TableStore,
        tables: TableService,
        computers: ComputerTurns,
        publisher: Publisher,
        cluster: Cluster,
        jobs: Jobs,
        heartbeat: Heartbeat,
        now: Callable[[], float],
    ) -> None:
        self._store, self._tables, self._computers = store, tables, computers
        self._publisher, self._cluster, self._jobs = publisher, cluster, jobs
        self._heartbeat, self._now = heartbeat, now
        self._tasks = Tasks()
        self._serving: set[int] = set()
        self._doing: set[int] = set()
        self._newer: set[int] = set()  # tables that this version must leave as they are
        self._alarm: asyncio.TimerHandle | None = None
        self._rings_at = inf  # by the loop's clock, which is never stepped
        self._running = False

    def start(self) -> None:
        """Begin, or begin again after an outage, with a look at every live game's clock."""
        self._running = True
        self._tasks.spawn(self._sweep(ahead=_LIVE_TURN))

    async def stop(self) -> None:
        was_running, self._running = self._running, False
        if self._alarm:
            self._alarm.cancel()
        await self._tasks.cancel()
        if was_running:
            await self._heartbeat.last_beat()

    def changed(self, table: Table) -> None:
        self._check_clock()
        due = clock.due_at(table)
        if due is not None and due <= self._now():
            self.attend(table.id)
        elif due is not None:
            self.expect(self._next_look(due))
        elif table.sets_off:
            self.expect(self._now())

    def expect(self, when: float) -> None:
        if not self._running or when == inf:
            return
        loop = asyncio.get_running_loop()
        # The hair more keeps rounding from ringing it just early, again and again.
        delay = max(0.0, when - self._now()) + 0.001
        if loop.time() + delay < self._rings_at:
            if self._alarm:
                self._alarm.cancel()
            self._rings_at, self._alarm = loop.time() + delay, loop.call_later(delay, self._ring)

    def attend(self, table_id: int) -> None:
        if self._running and table_id not in self._serving and table_id not in self._newer:
            self._serving.add(table_id)
            self._tasks.spawn(self._serve(table_id))

    def _ring(self) -> None:
        self._alarm, self._rings_at = None, inf
        self._tasks.spawn(self._sweep())

    def _next_look(self, due: float) -> float:
        return min(due, max(due - _NEAR, self._now() + _BEAT_EVERY))

    def _check_clock(self) -> None:
        if self._running and (step := self._cluster.outages.clock_step()):
            log.warning("the wall clock has jumped by %+.0f s", step)
            self._tasks.spawn(self._sweep(ahead=_LIVE_TURN + max(0.0, -step)))

    async def _sweep(self, ahead: float = 0.0) -> None:
        self._check_clock()
        now, passed_over = self._now(), len(self._newer)
        try:
            await self._cluster.look_around()
            # Those ahead are live games, which are few enough to take in one go.
            due = await self._store.due(now, now + ahead, _BATCH + len(self._serving) + passed_over)
            busy = self._publisher.busy + passed_over
            behind = await self._store.behind(now, now + ahead, _BATCH + busy)
            jobs, following = await self._jobs.due(), await self._store.next_due(now)
        except StorageError:
            self.expect(now + _RETRY)
            return
        for table_id in due:
            self.attend(table_id)
            await asyncio.sleep(0)  # each may need replaying, so taps come between
        for table_id in behind:
            if table_id not in self._newer:
                self._publisher.wake(table_id)
                await asyncio.sleep(0)
        for job_id in set(jobs) - self._doing:
            self._doing.add(job_id)
            self._tasks.spawn(self._do(job_id))
        if max(len(due), len(behind)) >= _BATCH + passed_over:
            self.expect(now + (_RETRY if self._publisher.busy > _SWAMPED else 1.0))
        self.expect(min(self._next_look(following), now + self._cluster.longest_sleep))
        await self._heartbeat.beat()

    async def _do(self, job_id: int) -> None:
        try:
            await self._jobs.run(job_id)
        except StorageError:
            self.expect(self._now() + _RETRY)
        finally:
            self._doing.discard(job_id)

    async def _serve(self, table_id: int) -> None:
        table = None
        try:
            async with self._cluster.claim("turn", table_id) as claimed:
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
            self.expect(self._now() + _RETRY)
        finally:
            self._serving.discard(table_id)
        if table:
            self.changed(table)

    async def _serve_clock(self, table_id: int) -> None:
        current = await self._publisher.current(table_id)
        if current is None:
            return
        self._check_clock()
        outages, untold = self._lost_time(*current)

        def tick(table: Table, now: float) -> Table:
            return clock.tick(with_clock_as_told(table, current[1], now), now, outages, untold)

        table = await self._tables.change(table_id, tick)
        if clock.computer_to_act(table) or clock.overdue(table, self._now()):
            await self._computers.take_turn(table)

    def _lost_time(self, table: Table, posts: Posts) -> tuple[list[clock.Outage], float]:
        """When the player on the clock could not move, and until when they were not told to."""
        if table.deadline is None or table.to_act is None:
            return self._cluster.outages_in(table.guild_id), 0.0
        hand = posts[dm(table.seats[table.to_act].user_id or 0)]
        outages = self._cluster.outages_in(None if hand.message_id else table.guild_id)
        told = (self._now() if post.late else post.arrived_late_at for post in (hand, posts[PING]))
        return outages, min(max(told), self._now())
