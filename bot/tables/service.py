"""The one service that changes tables. It opens them, and checks limits, bars and stakes."""

import logging
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, Protocol

from bot import metrics
from bot.errors import DamagedTableError, RefusalError
from bot.outages import Outage
from bot.publishing.posts import dm
from bot.settings import Settings
from bot.storage.cluster import Cluster
from bot.tables import lobby, presence, rematch
from bot.tables.model import CasualBecause, Options, Seat, Table
from bot.tables.parts import Admission, Invitation, Rematch, Venue, is_live
from bot.tables.policy import Policy
from bot.tables.store import TableStore
from games.base import AnyGame
from games.match import Match
from games.words import ENGLISH, tr, tr_plural

log = logging.getLogger(__name__)


Change = Callable[[Table, float], Table]


class Bars(Protocol):
    async def barred_among(self, guild_id: int | None, user_ids: Iterable[int]) -> list[int]: ...


class PastResults(Protocol):
    async def games_finished(self, game: str, user_ids: Sequence[int]) -> Mapping[int, int]: ...

    async def why_casual(
        self, table: Table, under_way: Sequence[Table], now: float
    ) -> CasualBecause | None: ...


class ChannelTakenError(RefusalError):
    def __init__(self) -> None:
        super().__init__(tr("This channel already has an open table, which `/table` shows."))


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
    policy: Policy = field(default_factory=Policy)
    rematch_of: Table | None = None  # This is the earlier table, as it was when all had accepted.
    earlier_games: int = 0  # This many came before it, in a run of rematches.
    invited: tuple[Invitation, ...] = ()
    first: lobby.Due | None = None
    start: Match | None = None  # The deal gives these cards, in place of a shuffle.


@dataclass
class TableService:
    store: TableStore
    results: PastResults
    members: Bars
    cluster: Cluster
    settings: Settings
    fixed_options: Mapping[str, Mapping[str, Any]]  # The operator sets these for each game.
    now: Callable[[], float]

    async def get(self, table_id: int, fresh: bool = True) -> Table:
        table = await self.store.load(table_id, fresh)
        if table is None:
            raise RefusalError(
                tr_plural(
                    "That table no longer exists: games are kept for {count} day after they end. "
                    "Start another with `/play`.",
                    "That table no longer exists: games are kept for {count} days after they end. "
                    "Start another with `/play`.",
                    self.settings.keep_games_days,
                )
            )
        return table

    async def change(self, table_id: int, change: Change, just_read: bool = False) -> Table:
        """Store `change(table, now)`. It is worked out afresh if another change lands first."""
        while True:
            before = await self.get(table_id, fresh=not just_read)
            now = self.now()
            after = change(before, now)
            if after is before:
                return before
            after = after.policy.on_change(before, after, now, await self.outages_at(before))
            if table := await self.store.swap(before, after):
                break
            just_read = False
        metrics.TURNS.inc(table.turns - before.turns)
        if before.is_open and not table.is_open:
            log.info(
                "table %d: ended (%s) after %d turns", table.id, table.result.ending, table.turns
            )
        return table

    async def outages_at(self, table: Table) -> list[Outage]:
        """Return the times when the player to act could not press, wherever their hand is."""
        user_id = table.seats[table.to_act].user_id if table.to_act is not None else None
        stored = await self.store.load_with_posts(table.id, fresh=False) if user_id else None
        in_dms = stored and stored[1][dm(user_id or 0)].message_id
        return self.cluster.outages_in(None if in_dms else table.guild_id)

    async def open(self, opening: Opening) -> Table:
        """Store a new table, once there is room for it and its players."""
        await self.require_room(opening.venue, opening.seats)
        if not opening.venue.channel_lost:
            await self._require_free(opening)
        earlier = opening.rematch_of
        if earlier:
            earlier = earlier.with_rematch(started=True, channel_id=opening.venue.channel_id)
            # The offer becomes the news that the game has begun, for anyone who is left out.
            offered = earlier.news and earlier.news.topic == "rematch"
            earlier = replace(earlier, news=earlier.news if offered else None)
        table = Table(
            await self.store.new_id(),
            opening.rules,
            opening.venue,
            opening.seats,
            opening.options,
            self.now(),
            opening.language,
            opening.host,
            opening.policy,
            match=opening.start,
            admission=Admission(opening.invited),
            rematch=Rematch(opening.earlier_games),
        )
        table = (await self._stakes_change(table))(table, self.now())
        if earlier:
            table = rematch.at_stakes_offered(table, earlier)
        for user_id in table.user_ids:
            table = lobby.confirm(table, user_id)
        if opening.deal:
            table = (await self._deal_change(table, opening.first))(table, self.now())
            await self._lapse_offers(table, but=earlier)
        if not await self.store.insert(table, earlier):
            raise ChannelTakenError
        log.info("table %d: opened for %s", table.id, table.game)
        return table

    async def _require_free(self, opening: Opening) -> None:
        """A lone player's game makes way for any table but another for that player alone."""
        try:
            holder = await self.store.open_in(opening.venue.channel_id)
        except DamagedTableError as error:
            await self.store.set_aside(error.table_id)
            return
        if holder is None:
            return
        wanting = {seat.user_id for seat in opening.seats if seat.user_id}
        holding = {seat.user_id for seat in holder.seats if seat.presence != "left"}
        if not holder.is_lone or (opening.deal and wanting <= holding):
            raise ChannelTakenError
        await self.change(holder.id, presence.make_way)

    async def require_room(self, venue: Venue, seats: Iterable[Seat]) -> None:
        limit = self.settings.tables_per_server
        if venue.guild_id and await self.store.count_in_guild(venue.guild_id) >= limit:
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
        if seat.user_id and await self.members.barred_among(venue.guild_id, [seat.user_id]):
            raise NoRoomError(
                tr("A moderator has barred you from playing in this server."), seat.user_id
            )
        limit = self.settings.tables_per_person
        if seat.user_id and await self.store.count_seated(seat.user_id) >= limit:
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
        stakes = await self._stakes_change(lobby.join(before, seat, self.now()))
        return await self.change(table_id, lambda t, now: stakes(lobby.join(t, seat, now), now))

    async def take_seat(self, table_id: int, index: int, seat: Seat) -> Table:
        await self.require_may_sit((await self.get(table_id)).venue, seat)
        return await self.change(table_id, lambda t, now: presence.take_seat(t, index, seat, now))

    async def rearrange(self, table_id: int, change: Change) -> Table:
        """Change a lobby in a way that may alter who is in it, and so whether it can be rated."""
        stakes = await self._stakes_change(change(await self.get(table_id), self.now()))
        return await self.change(table_id, lambda table, now: stakes(change(table, now), now))

    async def start(self, table_id: int, user_id: int) -> Table:
        # New stakes are stored first, so that the lobby shows them before any deal.
        shown = await self.get(table_id)
        seen = await self.rearrange(table_id, lambda table, _: table)
        if lobby.terms(seen).rated != lobby.terms(shown).rated:
            raise RefusalError(
                tr("The stakes have just changed. Look at the table, and tap **Start** again.")
            )
        deal = await self._deal_change(seen)

        def start(table: Table, now: float) -> Table:
            return deal(lobby.ready_to_start(table, user_id, now), now)

        table = await self.change(table_id, start)
        await self._lapse_offers(table)
        return table

    async def _lapse_offers(self, table: Table, but: Table | None = None) -> None:
        """Whoever has just begun a live game is no longer free for a rematch."""

        def withdraw(user_id: int, finished: Table, _: float) -> Table:
            return rematch.withdraw(finished, user_id)

        with suppress(RefusalError):  # An offer also lapses by itself, in time.
            for user_id in table.user_ids if table.match and is_live(table.pace) else ():
                for table_id in await self.store.offering_rematch(user_id):
                    if but is None or table_id != but.id:
                        await self.change(table_id, partial(withdraw, user_id))

    async def why_casual(self, table: Table) -> CasualBecause | None:
        """Return what would keep a new game between this table's people from being rated."""
        users = table.user_ids if table.venue.ladder and len(table.people) > 1 else []
        under_way = [each for user_id in users for each in await self.store.seated(user_id)]
        return await self.results.why_casual(table, under_way, self.now())

    async def _stakes_change(self, table: Table) -> Change:
        """Return the change that notes in a lobby why these people's game would be casual."""
        because = await self.why_casual(table)

        def note(latest: Table, _: float) -> Table:
            stands = latest.status != "lobby" or latest.casual_because == because
            return latest if stands else replace(latest, casual_because=because)

        return note

    async def _deal_change(self, table: Table, first: lobby.Due | None = None) -> Change:
        experience = await self.results.games_finished(table.game, table.user_ids)
        fixed = self.fixed_options.get(table.game, {})
        return lambda table, now: lobby.deal(table, experience, fixed, now, first)
