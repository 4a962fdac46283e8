"""Opening a person's one attempt at a deal, or finding it again."""

from collections.abc import Callable
from dataclasses import dataclass

from bot.daily.attempts import Attempts, Boards
from bot.daily.deals import Deal, Deals
from bot.daily.policy import day_of, last_closed
from bot.tables.ending import close
from bot.tables.model import Options, Seat, Table
from bot.tables.parts import Venue
from bot.tables.service import ChannelTakenError, Opening, TableService
from bot.tables.store import TableStore
from games.daily import OPPONENT


@dataclass(frozen=True)
class DailyService:
    deals: Deals
    attempts: Attempts
    boards: Boards
    store: TableStore
    tables: TableService
    now: Callable[[], float]

    async def table_for(self, game: str, seat: Seat) -> Table | None:
        """Return their oldest open attempt, or begin today's. Return None if today's is spent."""
        user_id, now = seat.user_id or 0, self.now()
        for day in range(last_closed(now) + 1, day_of(now)):
            deal = await self.deals.stored(game, day)
            if deal and (table := await self.store.readable_in(deal.daily.mark(user_id))):
                return table
        deal = await self.deals.get(game, day_of(now))
        if await self.attempts.on(game, deal.daily, user_id):
            return await self.store.readable_in(deal.daily.mark(user_id))
        return await self._begin(deal, seat)

    async def _begin(self, deal: Deal, seat: Seat) -> Table | None:
        rules, user_id = deal.start.game, seat.user_id or 0
        # The mark stands in for a channel, which can hold only one open table.
        venue = Venue("private", deal.daily.mark(user_id))
        options = Options("none", hints=False, game=rules.daily.options, stakes="casual")
        seats = (seat, Seat(level=OPPONENT))
        opening = Opening(
            rules, venue, seats, options, seat.language, True, policy=deal.daily, start=deal.start
        )
        try:
            table: Table | None = await self.tables.open(opening)
        except ChannelTakenError:
            table = await self.store.readable_in(venue.channel_id)
        if table is None:
            return None
        await self.attempts.begin(table)
        attempt = await self.attempts.on(rules.id, deal.daily, user_id)
        if attempt and attempt.table_id == table.id:
            return table
        # Another was begun and ended while this one was being opened.
        await self.tables.change(table.id, lambda second, now: close(second, "stopped", now))
        return None
