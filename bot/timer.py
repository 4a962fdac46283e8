"""One re-armed timer serves every deadline, computer's turn and retry in the database."""

import asyncio
import logging
from collections.abc import Callable, Coroutine
from math import inf
from typing import Any

from bot.computer_turns import ComputerTurns
from bot.errors import StorageError, UnreadableTableError
from bot.publishing.publisher import Publisher
from bot.storage.cluster import Cluster
from bot.storage.tables import TableStore
from bot.table_service import TableService
from bot.tables import clock
from bot.tables.model import Table
from bot.tables.posts import PING_SLOT, Post, Posts, dm_slot
from bot.tasks import Tasks

log = logging.getLogger(__name__)

_BATCH = 200
_RETRY = 15.0
_SWAMPED = 500  # tables being published, past which a backlog is served more slowly


class Timer:
    def __init__(
        self,
        store: TableStore,
        tables: TableService,
        machines: ComputerTurns,
        publisher: Publisher,
        cluster: Cluster,
        prune: Callable[[], Coroutine[Any, Any, None]],
        now: Callable[[], float],
    ) -> None:
        self._store, self._tables, self._machines = store, tables, machines
        self._publisher, self._cluster, self._prune, self._now = publisher, cluster, prune, now
        self._tasks = Tasks()
        self._serving: set[int] = set()
        self._alarm: asyncio.TimerHandle | None = None
        self._rings_at = inf
        self._prune_at = inf
        self._running = False

    def start(self) -> None:
        """Begin, or begin again after an outage, with a look at every live game's clock."""
        self._running = True
        self._prune_at = min(self._prune_at, self._now() + 10 * clock.MINUTE)
        self._tasks.spawn(self._sweep(ahead=clock.TURN_TIME["live"]))

    async def stop(self) -> None:
        self._running = False
        if self._alarm:
            self._alarm.cancel()
        await self._tasks.cancel()

    def changed(self, table: Table) -> None:
        due = clock.due_at(table)
        if due is not None and due <= self._now():
            self._begin(table.id)
        elif due is not None:
            self.expect(due)

    def expect(self, when: float) -> None:
        if self._running and when < self._rings_at:
            if self._alarm:
                self._alarm.cancel()
            self._rings_at = when
            # The hair more keeps rounding from ringing it just early, again and again.
            delay = max(0.0, when - self._now()) + 0.001
            self._alarm = asyncio.get_running_loop().call_later(delay, self._ring)

    def _ring(self) -> None:
        self._alarm, self._rings_at = None, inf
        self._tasks.spawn(self._sweep())

    async def _sweep(self, ahead: float = 0.0) -> None:
        now = self._now()
        try:
            await self._cluster.look_around()
            # Those ahead are live games, which are few enough to take in one go.
            due = await self._store.due(now, now + ahead, _BATCH + len(self._serving))
            behind = await self._store.behind(now, now + ahead, _BATCH + self._publisher.busy)
            following = await self._store.next_due(now)
        except StorageError:
            self.expect(now + _RETRY)
            return
        for table_id in due:
            self._begin(table_id)
        for table_id in behind:
            self._publisher.wake(table_id)
        if max(len(due), len(behind)) >= _BATCH:
            self.expect(now + (_RETRY if self._publisher.busy > _SWAMPED else 1.0))
        if self._prune_at <= now:
            self._prune_at = now + clock.DAY
            self._tasks.spawn(self._prune())
        self.expect(min(following, self._prune_at, now + self._cluster.patience))

    def _begin(self, table_id: int) -> None:
        if self._running and table_id not in self._serving:
            self._serving.add(table_id)
            self._tasks.spawn(self._serve(table_id))

    async def _serve(self, table_id: int) -> None:
        table = None
        try:
            async with self._cluster.claim("turn", table_id) as claimed:
                if claimed:
                    await self._attend(table_id)
            table = await self._store.load(table_id) if claimed else None
        except UnreadableTableError:
            await self._store.postpone(table_id, self._now() + clock.DAY)
        except Exception as error:
            if not isinstance(error, StorageError):
                log.exception("table %d: its clock failed", table_id)
            self.expect(self._now() + _RETRY)
        finally:
            self._serving.discard(table_id)
        if table:
            self.changed(table)

    async def _attend(self, table_id: int) -> None:
        stored = await self._store.load_with_posts(table_id)
        if stored is None:
            return
        table, posts = stored
        since = self._reachable_since(table, posts)
        table = await self._tables.change(table_id, lambda t, now: clock.tick(t, now, since))
        if clock.machine_to_act(table) or clock.overdue(table, self._now()):
            await self._machines.take_turn(table)

    def _reachable_since(self, table: Table, posts: Posts) -> float:
        """Since when the player on the clock could be told of their turn, and make their move."""
        if table.deadline is None or table.to_act is None:
            return self._cluster.online_since(table.guild_id)
        hand, ping = (posts.get(slot, Post()) for slot in (dm_slot(table.to_act), PING_SLOT))
        online = self._cluster.online_since(None if hand.has_controls else table.guild_id)
        return max(online, hand.delayed_at, ping.delayed_at)
