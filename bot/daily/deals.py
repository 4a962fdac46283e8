"""Choosing each day's deals a day ahead, and seating someone at one. The first stored stands."""

import asyncio
import logging
from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple

import orjson
import sqlalchemy as sa

from bot.daily.attempts import Attempts, Boards
from bot.daily.policy import DailyPolicy, day_of
from bot.storage.database import Database
from bot.storage.jobs import Job, JobQueue
from bot.storage.schema import daily_deals
from bot.tables.ending import close
from bot.tables.model import Options, Seat, Table
from bot.tables.parts import Venue
from bot.tables.service import ChannelTakenError, Opening, TableService
from bot.tables.store import TableStore
from bot.tasks import Warn, warn_if_slow
from bot.times import DAY, HOUR, MINUTE
from bot.workers.pool import BusyError
from bot.workers.thinking import Workers
from games.arena import Computer, Contestant
from games.base import AnyGame
from games.daily import OPPONENT, Candidate, Score, Secret, find_candidate
from games.match import Match
from games.records import read_record, write_record
from games.registry import GAMES

log = logging.getLogger(__name__)

PREPARE = Job("daily-deals")
MOST_TRIES = 40  # If one deal in five suits, all of these fail once in twenty years.


class Deal(NamedTuple):
    daily: DailyPolicy
    start: Match


def daily_of(row: sa.Row[Any]) -> DailyPolicy:
    return DailyPolicy(row.day, Secret(row.secret), Score(row.par_won, row.par_points))


@dataclass
class Deals:
    database: Database
    fixed_options: Mapping[str, Mapping[str, Any]]
    workers: Workers
    jobs: JobQueue
    now: Callable[[], float]
    expert: Contestant = field(default_factory=lambda: Computer("hard"))
    _choosing: dict[str, asyncio.Lock] = field(default_factory=lambda: defaultdict(asyncio.Lock))

    async def keep_ahead(self) -> None:
        await self.jobs.request(PREPARE, self.now() + MINUTE)

    async def prepare(self, _: int) -> float:
        today = day_of(self.now())
        try:
            for day in (today, today + 1):
                for game in GAMES:
                    await self._stored_or_chosen(game, day)
        except BusyError:
            return self.now() + 5 * MINUTE
        return (today + 1) * DAY + 3 * HOUR

    async def stored(self, game: str, day: int) -> Deal | None:
        for row in await self.database.read(sa.select(daily_deals).filter_by(day=day, game=game)):
            return Deal(daily_of(row), read_record(row.record))
        return None

    async def get(self, game: str, day: int, warn: Warn | None = None) -> Deal:
        """Return the day's deal. If the job has not yet chosen it, this takes some seconds."""
        if deal := await self.stored(game, day):
            return deal
        await self.keep_ahead()
        return await warn_if_slow(self._stored_or_chosen(game, day), warn)

    async def _stored_or_chosen(self, game: str, day: int) -> Deal:
        async with self._choosing[game]:
            while not (deal := await self.stored(game, day)):
                await self._choose(GAMES[game], day)
        return deal

    async def _choose(self, rules: AnyGame, day: int) -> None:
        options = {**rules.daily.options, **self.fixed_options.get(rules.id, {})}
        job = partial(find_candidate, rules, options, self.expert)
        tried: list[Candidate] = []
        while len(tried) < MOST_TRIES and not any(each.suits for each in tried):
            tried.append(await self.workers.in_spare_time(job))
        best = max(tried, key=lambda each: (each.suits, each.par))
        if not best.suits:
            log.warning("no daily deal of %s told good play from careless play", rules.id)
        # The start is kept whole, so that a change of deck in mid-day changes nobody's deal.
        record = orjson.dumps(write_record(best.secret.deal(rules, options))).decode()
        row = {"day": day, "game": rules.id, "secret": best.secret.key, "record": record}
        par = {"par_won": best.par.won, "par_points": best.par.points}
        await self.database.write(
            self.database.insert(daily_deals).values(row | par).on_conflict_do_nothing()
        )


@dataclass(frozen=True)
class DailyService:
    deals: Deals
    attempts: Attempts
    boards: Boards
    store: TableStore
    tables: TableService
    now: Callable[[], float]

    async def table_for(self, game: str, seat: Seat, warn: Warn | None = None) -> Table | None:
        """Return their oldest open attempt, or begin today's. Return None if today's is spent."""
        user_id, now = seat.user_id or 0, self.now()
        for table in await self.store.seated(user_id):
            policy = table.policy
            if table.game == game and isinstance(policy, DailyPolicy) and now < policy.closes_at:
                await self.attempts.begin(table)  # The process may have died before noting it.
                return table
        deal = await self.deals.get(game, day_of(now), warn)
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
