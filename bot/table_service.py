"""The one way in which tables open and change."""

import logging
from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from bot import metrics
from bot.errors import DamagedTableError, RefusalError
from bot.settings import Settings
from bot.storage.tables import TableStore
from bot.tables import lobby
from bot.tables.model import Job, Options, Seat, Table
from bot.tables.venue import Venue
from games.base import AnyGame
from games.words import ENGLISH, tr, tr_plural

log = logging.getLogger(__name__)

Change = Callable[[Table, float], Table]
# How many games of that kind each of these people has finished.
Experience = Callable[[str, Sequence[int]], Awaitable[Mapping[int, int]]]


class ChannelTakenError(RefusalError):
    def __init__(self) -> None:
        super().__init__(
            tr(
                "This channel already has an open table. `/table` shows it, `/stop` ends it, "
                "and in a text channel `/play thread:True` opens another in a thread."
            )
        )


@dataclass(frozen=True)
class Opening:
    """A table to be opened: a lobby, or with `deal` a game."""

    rules: AnyGame
    venue: Venue
    seats: tuple[Seat, ...]
    options: Options
    language: str = ENGLISH
    deal: bool = False
    host: int = 0
    rematch_of: Table | None = None  # as it was when all had accepted
    sets_off: Job | None = None


class TableService:
    def __init__(
        self,
        store: TableStore,
        experience: Experience,
        settings: Settings,
        fixed_options: Mapping[str, Mapping[str, Any]],
        now: Callable[[], float],
    ) -> None:
        self._store, self._experience, self._settings, self._now = store, experience, settings, now
        self._fixed_options = fixed_options  # by game
        self.listeners: list[Callable[[Table], None]] = []

    async def get(self, table_id: int) -> Table:
        table = await self._store.load(table_id)
        if table is None:
            raise RefusalError(
                tr_plural(
                    "That table no longer exists: games are kept for {count} day after they end. "
                    "Start another with `/play`.",
                    "That table no longer exists: games are kept for {count} days after they end. "
                    "Start another with `/play`.",
                    self._settings.keep_games_days,
                )
            )
        return table

    async def change(self, table_id: int, change: Change) -> Table:
        """Store `change(table, now)`. It is worked out afresh if another change lands first."""
        while True:
            before = await self.get(table_id)
            after = change(before, self._now())
            if after is before:
                return before
            if stored := await self._store.swap(before, after):
                self._announce(before, stored)
                return stored

    async def open(self, opening: Opening) -> Table:
        """Store a new table, once there is room for it and its players."""
        await self.require_room(opening.venue, opening.seats)
        await self._require_free(opening.venue.channel_id)
        earlier = opening.rematch_of and replace(opening.rematch_of, rematched=True)
        table = Table(
            await self._store.new_id(),
            opening.rules,
            opening.venue,
            opening.seats,
            opening.options,
            self._now(),
            opening.language,
            opening.host,
            sets_off=opening.sets_off,
            rematches=earlier.rematches + 1 if earlier else 0,
        )
        if opening.deal:
            table = (await self._dealer(table))(table, self._now())
        if not await self._store.insert(table, earlier):
            raise ChannelTakenError
        log.info("table %d: opened for %s", table.id, table.game)
        for each in (earlier, table):
            if each:
                self._announce(each, each)
        return table

    async def _require_free(self, channel_id: int) -> None:
        try:
            if await self._store.open_in(channel_id):
                raise ChannelTakenError
        except DamagedTableError as error:
            await self._store.set_aside(error.table_id)

    async def require_room(self, venue: Venue, seats: Iterable[Seat]) -> None:
        limit = self._settings.tables_per_server
        if venue.guild_id and await self._store.count_in_guild(venue.guild_id) >= limit:
            raise RefusalError(
                tr_plural(
                    "This server is at its limit of {count} open table. Finish one.",
                    "This server is at its limit of {count} open tables. Finish one.",
                    limit,
                )
            )
        for seat in seats:
            await self.require_room_for(seat)

    async def require_room_for(self, seat: Seat) -> None:
        limit = self._settings.tables_per_person
        if seat.user_id and await self._store.count_seated(seat.user_id) >= limit:
            raise RefusalError(
                tr_plural(
                    "A player can sit at {count} open table at most. "
                    "`/games` lists yours, and `/leave` frees a seat.",
                    "A player can sit at {count} open tables at most. "
                    "`/games` lists yours, and `/leave` frees a seat.",
                    limit,
                )
            )

    async def join(self, table_id: int, seat: Seat) -> Table:
        await self.require_room_for(seat)
        return await self.change(table_id, lambda table, now: lobby.join(table, seat, now))

    async def start(self, table_id: int, user_id: int) -> Table:
        deal = await self._dealer(await self.get(table_id))

        def start(table: Table, now: float) -> Table:
            lobby.require_may_start(table, user_id, now)
            return deal(table, now)

        return await self.change(table_id, start)

    async def _dealer(self, table: Table) -> Change:
        experience = await self._experience(table.game, table.user_ids)
        fixed = self._fixed_options.get(table.game, {})
        return lambda table, now: lobby.deal(table, experience, fixed, now)

    def _announce(self, before: Table, table: Table) -> None:
        metrics.TURNS.inc(table.turns - before.turns)
        if before.is_open and not table.is_open:
            log.info("table %d: ended (%s) after %d turns", table.id, table.ending, table.turns)
        for listener in self.listeners:
            listener(table)
