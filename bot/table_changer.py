"""The one way in which a stored table changes."""

import logging
from collections.abc import Callable
from dataclasses import replace

from bot import metrics
from bot.errors import RefusalError
from bot.storage.tables import TableStore
from bot.tables import round_clock
from bot.tables.model import Table
from games.words import tr_plural

log = logging.getLogger(__name__)

Change = Callable[[Table, float], Table]


class TableChanger:
    def __init__(self, store: TableStore, keep_games_days: int, now: Callable[[], float]) -> None:
        self._store, self._keep_games_days, self._now = store, keep_games_days, now
        self.listeners: list[Callable[[Table], None]] = []
        self.outages_in: Callable[[int | None], round_clock.Outages] = lambda guild_id: ()

    async def get(self, table_id: int, fresh: bool = True) -> Table:
        table = await self._store.load(table_id, fresh)
        if table is None:
            raise RefusalError(
                tr_plural(
                    "That table no longer exists: games are kept for {count} day after they end. "
                    "Start another with `/play`.",
                    "That table no longer exists: games are kept for {count} days after they end. "
                    "Start another with `/play`.",
                    self._keep_games_days,
                )
            )
        return table

    async def change(self, table_id: int, change: Change, just_read: bool = False) -> Table:
        """Store `change(table, now)`. It is worked out afresh if another change lands first."""
        while True:
            before = await self.get(table_id, fresh=not just_read)
            now = self._now()
            after = change(before, now)
            if after is before:
                return before
            if after.round_clock:
                after = round_clock.counted(before, after, now, self._outages(before))
            if stored := await self._store.swap(before, after):
                self._announce(before, stored)
                return stored
            just_read = False

    def _outages(self, table: Table) -> round_clock.Outages:
        by_dm = table.to_act is not None and table.seats[table.to_act].by_dm
        return self.outages_in(None if by_dm else table.guild_id)

    async def with_outages_noted(self, table_id: int) -> Table | None:
        """Only this process knows of them, and a slow game's next change may come after it."""
        table = await self._store.load(table_id)
        if table and round_clock.lost(table, self._now(), self._outages(table)):
            return await self.change(table_id, lambda latest, _: replace(latest))
        return table

    def _announce(self, before: Table, table: Table) -> None:
        metrics.TURNS.inc(table.turns - before.turns)
        if before.is_open and not table.is_open:
            log.info("table %d: ended (%s) after %d turns", table.id, table.ending, table.turns)
        for listener in self.listeners:
            listener(table)
