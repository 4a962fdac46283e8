"""Opening tables and seating people, which depend on limits, bars and past results."""

import logging
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Protocol

from bot.errors import DamagedTableError, RefusalError
from bot.settings import Settings
from bot.storage.members import MemberStore
from bot.storage.tables import TableStore
from bot.table_changer import Change, TableChanger
from bot.tables import lobby, presence, rematch, round_clock
from bot.tables.asking import Invitation
from bot.tables.daily import Daily
from bot.tables.model import CasualBecause, Job, Options, Seat, Table
from bot.tables.paces import is_live
from bot.tables.venue import Venue
from games.base import AnyGame
from games.match import Match
from games.words import ENGLISH, tr, tr_plural

log = logging.getLogger(__name__)


class PastResults(Protocol):
    async def games_finished(self, game: str, user_ids: Sequence[int]) -> Mapping[int, int]: ...

    async def why_casual(
        self, table: Table, under_way: Sequence[Table], now: float
    ) -> CasualBecause | None: ...


class ChannelTakenError(RefusalError):
    def __init__(self) -> None:
        super().__init__(
            tr(
                "This channel already has an open table. `/table` shows it, `/stop` ends it, "
                "and in a text channel `/play thread:True` opens another in a thread."
            )
        )


class NoRoomError(RefusalError):
    """Someone may not sit down, or with no `user_id` the server may have no more tables."""

    def __init__(self, message: str, user_id: int | None = None) -> None:
        super().__init__(message)
        self.user_id = user_id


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
    time_limit: float | None = None  # for the whole game, from the deal
    invited: tuple[tuple[int, str], ...] = ()  # by id and name
    daily: Daily | None = None
    start: Match | None = None  # with `deal`: these cards, in place of a shuffle


class TableService(TableChanger):
    def __init__(
        self,
        store: TableStore,
        results: PastResults,
        members: MemberStore,
        settings: Settings,
        fixed_options: Mapping[str, Mapping[str, Any]],
        now: Callable[[], float],
    ) -> None:
        super().__init__(store, settings.keep_games_days, now)
        self._results, self._members, self._settings = results, members, settings
        self._fixed_options = fixed_options  # by game

    async def open(self, opening: Opening) -> Table:
        """Store a new table, once there is room for it and its players."""
        await self.require_room(opening.venue, opening.seats)
        await self._require_free(opening.venue.channel_id)
        earlier = opening.rematch_of and replace(
            opening.rematch_of, rematched=True, rematch_in=opening.venue.channel_id, news=None
        )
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
            daily=opening.daily,
            match=opening.start,
            rematches=earlier.rematches + 1 if earlier else 0,
            invited=tuple(Invitation(user_id, name, 0) for user_id, name in opening.invited),
        )
        table = (await self._stakes(table))(table, self._now())
        for user_id in table.user_ids:
            table = lobby.confirm(table, user_id)
        if opening.deal:
            table = (await self._dealer(table))(table, self._now())
            await self._lapse_offers(table, but=earlier)
        if opening.time_limit:
            table = round_clock.started(table, opening.time_limit, self._now())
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
            raise NoRoomError(
                tr_plural(
                    "This server is at its limit of {count} open table. Finish one.",
                    "This server is at its limit of {count} open tables. Finish one.",
                    limit,
                )
            )
        for seat in seats:
            await self.require_may_sit(venue, seat)

    async def require_may_sit(self, venue: Venue, seat: Seat) -> None:
        if seat.user_id and await self._members.barred_among(venue.guild_id, [seat.user_id]):
            raise NoRoomError(
                tr("A moderator has barred you from playing in this server."), seat.user_id
            )
        limit = self._settings.tables_per_person
        if seat.user_id and await self._store.count_seated(seat.user_id) >= limit:
            raise NoRoomError(
                tr_plural(
                    "A player can sit at {count} open table at most. "
                    "`/games` lists yours, and `/leave` frees a seat.",
                    "A player can sit at {count} open tables at most. "
                    "`/games` lists yours, and `/leave` frees a seat.",
                    limit,
                ),
                seat.user_id,
            )

    async def join(self, table_id: int, seat: Seat) -> Table:
        before = await self.get(table_id)
        await self.require_may_sit(before.venue, seat)
        stakes = await self._stakes(lobby.join(before, seat, self._now()))
        return await self.change(table_id, lambda t, now: stakes(lobby.join(t, seat, now), now))

    async def take_seat(self, table_id: int, index: int, seat: Seat) -> Table:
        await self.require_may_sit((await self.get(table_id)).venue, seat)
        return await self.change(table_id, lambda t, now: presence.take_seat(t, index, seat, now))

    async def rearrange(self, table_id: int, change: Change) -> Table:
        """A change to a lobby that may alter who is in it, and so whether it can be rated."""
        stakes = await self._stakes(change(await self.get(table_id), self._now()))
        return await self.change(table_id, lambda table, now: stakes(change(table, now), now))

    async def start(self, table_id: int, user_id: int) -> Table:
        # Stored first, so that if the game has become rated its players are asked to confirm.
        seen = await self.rearrange(table_id, lambda table, _: table)
        deal = await self._dealer(seen)

        def start(table: Table, now: float) -> Table:
            return deal(lobby.ready_to_start(table, user_id, now), now)

        table = await self.change(table_id, start)
        await self._lapse_offers(table)
        return table

    async def _lapse_offers(self, table: Table, but: Table | None = None) -> None:
        """Whoever has just begun a live game is no longer free for a rematch."""

        def withdraw(user_id: int, finished: Table, _: float) -> Table:
            return rematch.withdraw(finished, user_id)

        with suppress(RefusalError):  # an offer also lapses by itself, in time
            for user_id in table.user_ids if table.match and is_live(table.pace) else ():
                for table_id in await self._store.offering_rematch(user_id):
                    if but is None or table_id != but.id:
                        await self.change(table_id, partial(withdraw, user_id))

    async def _stakes(self, table: Table) -> Change:
        """Notes in a lobby what would keep these people's game from being rated."""
        users = table.user_ids if table.venue.ladder and len(table.people) > 1 else []
        under_way = [each for user_id in users for each in await self._store.seated(user_id)]
        because = await self._results.why_casual(table, under_way, self._now())

        def note(latest: Table, _: float) -> Table:
            stands = latest.status != "lobby" or latest.casual_because == because
            return latest if stands else replace(latest, casual_because=because)

        return note

    async def _dealer(self, table: Table) -> Change:
        experience = await self._results.games_finished(table.game, table.user_ids)
        fixed = self._fixed_options.get(table.game, {})
        return lambda table, now: lobby.deal(table, experience, fixed, now)
