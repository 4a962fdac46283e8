"""The one door through which tables open and change."""

import logging
from collections.abc import Callable
from dataclasses import replace

from bot import metrics
from bot.club.results import ResultStore
from bot.errors import RefusalError, UnreadableTableError
from bot.settings import Settings
from bot.storage.tables import TableStore
from bot.tables import lobby
from bot.tables.model import Seat, Table
from games.astrobirdz.cards import Deck

log = logging.getLogger(__name__)

Change = Callable[[Table, float], Table]
CHANNEL_TAKEN = (
    "This channel already has an open table. `/table` shows it, `/stop` ends it, "
    "and in a text channel `/play thread:True` opens another in a thread."
)


class TableService:
    def __init__(
        self,
        store: TableStore,
        results: ResultStore,
        settings: Settings,
        deck: Deck,
        clock: Callable[[], float],
    ) -> None:
        self._store, self._results, self._settings = store, results, settings
        self._deck, self._clock = deck, clock
        self.listeners: list[Callable[[Table], None]] = []

    async def get(self, table_id: int) -> Table:
        table = await self._store.load(table_id)
        if table is None:
            raise RefusalError(
                f"That table no longer exists: games are kept for {self._settings.keep_games_days} "
                "days after they end. Start another with `/play`."
            )
        return table

    async def change(self, table_id: int, change: Change) -> Table:
        """Store `change(table, now)`. It is worked out afresh if another change lands first."""
        while True:
            before = await self.get(table_id)
            after = change(before, self._clock())
            if after is before:
                return before
            if stored := await self._store.swap(before, after):
                self._announce(before, stored)
                return stored

    async def open(self, table: Table, rematch_of: Table | None = None) -> Table:
        """Store a new table, once there is room for it and its players."""
        await self.require_room(table)
        await self.require_free(table.channel_id)
        if not await self._store.insert(table, rematch_of):
            raise RefusalError(CHANNEL_TAKEN)
        log.info("table %d: opened for %s", table.id, table.game)
        self._announce(table, table)
        return table

    async def require_free(self, channel_id: int) -> None:
        try:
            if await self._store.open_in(channel_id):
                raise RefusalError(CHANNEL_TAKEN)
        except UnreadableTableError as error:
            await self._store.set_aside(error.table_id)

    async def require_room(self, table: Table) -> None:
        limit = self._settings.tables_per_server
        if table.guild_id and await self._store.count_in_guild(table.guild_id) >= limit:
            raise RefusalError(f"This server is at its limit of {limit} open tables. Finish one.")
        for seat in table.seats:
            await self._require_room_for(seat)

    async def _require_room_for(self, seat: Seat) -> None:
        limit = self._settings.tables_per_person
        if seat.user_id and await self._store.count_seated(seat.user_id) >= limit:
            raise RefusalError(
                f"A player can sit at {limit} open tables at most. "
                "`/games` lists yours, and `/leave` frees a seat."
            )

    async def join(self, table_id: int, seat: Seat) -> Table:
        await self._require_room_for(seat)
        return await self.change(table_id, lambda table, now: lobby.join(table, seat, now))

    async def dealer(self, table: Table, user_id: int) -> Change:
        """The change that starts this table's game."""
        people = [seat.user_id for seat in table.seats if seat.user_id]
        experience = await self._results.games_finished(table.game, people)
        return lambda table, now: lobby.start(table, user_id, experience, self._deck, now)

    async def rematch(self, finished: Table, table_id: int, seats: tuple[Seat, ...]) -> Table:
        """Deal the next game of a run, which `finished`'s players have all accepted."""
        now, host = self._clock(), finished.seats[finished.host].user_id or 0
        table = Table(
            table_id,
            finished.game,
            finished.guild_id,
            finished.channel_id,
            seats,
            finished.options,
            now,
            host=finished.host,
            rematches=finished.rematches + 1,
        )
        deal = await self.dealer(table, host)
        return await self.open(deal(table, now), replace(finished, rematched=True))

    def _announce(self, before: Table, table: Table) -> None:
        metrics.TURNS.inc(table.turns - before.turns)
        if before.is_open and not table.is_open:
            log.info("table %d: ended (%s) after %d turns", table.id, table.ending, table.turns)
        for listener in self.listeners:
            listener(table)
