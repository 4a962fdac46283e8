"""Who has tried which deal, how it went, and each server's board of those results."""

from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager
from enum import IntEnum
from typing import Any, NamedTuple

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.daily.policy import DailyPolicy, spoilt
from bot.errors import RefusalError
from bot.outages import Outage
from bot.storage.database import Database
from bot.storage.schema import daily_attempts as attempts
from bot.storage.schema import daily_shares, members
from bot.tables.model import Table
from bot.times import DAY
from games.daily import PLAYER, Score, score
from games.words import tr

SHOWN = 10
_MOST_DAYS_EXCUSED = 30


class Outcome(IntEnum):
    """These numbers are stored, and boards are ranked by them."""

    UNFINISHED = 0
    GAVE_UP = 1
    LOST = 2
    WON = 3


class Result(NamedTuple):
    outcome: Outcome
    points: int

    @property
    def score(self) -> Score | None:
        """The score, or None unless the attempt was played to its end."""
        played = self.outcome >= Outcome.LOST
        return Score(self.outcome == Outcome.WON, self.points) if played else None


class Attempt(NamedTuple):
    day: int
    table_id: int | None  # This is None once its person has been forgotten.
    result: Result
    streak: int  # This many days in a row, up to this one, were played to the end.
    win_streak: int


def _attempt(row: sa.Row[Any]) -> Attempt:
    result = Result(Outcome(row.outcome), row.points)
    return Attempt(row.day, row.table_id, result, row.streak, row.win_streak)


class Attempts:
    def __init__(self, database: Database, outages: Callable[[], Sequence[Outage]]) -> None:
        self._db, self._outages = database, outages

    def last_fair_day(self, before: int) -> int:
        """Return the latest earlier day that a streak needs. It passes over any that was spoilt."""
        day, outages = before - 1, self._outages()
        while before - day < _MOST_DAYS_EXCUSED and spoilt(day, outages):
            day -= 1
        return day

    async def on(self, game: str, daily: DailyPolicy, user_id: int) -> Attempt | None:
        query = sa.select(attempts).filter_by(day=daily.day, game=game)
        query = query.where(attempts.c.user_id.in_((user_id, daily.mark(user_id))))
        return next(map(_attempt, await self._db.read(query)), None)

    async def last_played(self, game: str, user_id: int, by_day: int) -> Attempt | None:
        query = sa.select(attempts).filter_by(user_id=user_id, game=game)
        query = query.where(attempts.c.day <= by_day, attempts.c.outcome >= Outcome.LOST.value)
        found = await self._db.read(query.order_by(attempts.c.day.desc()).limit(1))
        return next(map(_attempt, found), None)

    @asynccontextmanager
    async def sharing(
        self, game: str, day: int, user_id: int, channel_id: int
    ) -> AsyncIterator[None]:
        """Refuse a second post of a result in one chat. One that fails may be tried again."""
        share = {"day": day, "game": game, "user_id": user_id, "channel_id": channel_id}
        noting = self._db.insert(daily_shares).values(share).on_conflict_do_nothing()
        if not await self._db.write(noting):
            raise RefusalError(tr("You have already shared that here."))
        try:
            yield
        except Exception:
            await self._db.write(sa.delete(daily_shares).filter_by(**share))
            raise

    async def begin(self, table: Table) -> None:
        await self._db.write(self._beginning(table))

    def _beginning(self, table: Table) -> sa.Executable:
        return self._db.insert(attempts).values(_key(table)).on_conflict_do_nothing()

    async def end(self, connection: AsyncConnection, table: Table) -> Table:
        """Store the outcome, in the transaction that ends `table`, if that is an attempt."""
        if not isinstance(table.policy, DailyPolicy):
            return table
        # The process may have died after opening the table and before noting the attempt.
        await connection.execute(self._beginning(table))
        this = sa.update(attempts).filter_by(**_key(table))
        if table.result.ending == "played":
            won, points = score(table.require_dealt())
            day, theirs = table.policy.day, {"user_id": table.seats[PLAYER].user_id}
            previous = (
                sa.select(attempts.c.streak, attempts.c.win_streak)
                .filter_by(game=table.game, **theirs)
                .where(attempts.c.day.between(self.last_fair_day(day), day - 1))
                .where(attempts.c.outcome > Outcome.UNFINISHED.value)
                .order_by(attempts.c.day.desc())
            )
            streak, wins = (await connection.execute(previous)).first() or (0, 0)
            outcome = Outcome.WON if won else Outcome.LOST
            streaks = {"streak": streak + 1, "win_streak": wins + 1 if won else 0}
            await connection.execute(this.values(outcome=outcome.value, points=points, **streaks))
        elif table.result.ending != "expired":
            await connection.execute(this.values(outcome=Outcome.GAVE_UP.value))
        return table


def _key(table: Table) -> dict[str, Any]:
    assert isinstance(table.policy, DailyPolicy)
    user_id = table.seats[PLAYER].user_id
    return {"day": table.policy.day, "game": table.game, "user_id": user_id, "table_id": table.id}


class Line(NamedTuple):
    place: int  # Places count from 1, and equal results share one.
    user_id: int
    name: str
    handle: str
    result: Result
    checked: bool  # Discord has said within a day that they are still a member.


class Board(NamedTuple):
    players: int
    top: list[Line]
    own: Line | None  # This is the reader's line, if it is below the top ones.

    @property
    def unchecked(self) -> list[int]:
        return [line.user_id for line in self.top if not line.checked]


class Boards:
    """A server's board lists those who have used `/daily` there, wherever they played."""

    def __init__(self, database: Database, now: Callable[[], float]) -> None:
        self._db, self._now = database, now

    async def enter(self, guild_id: int, user_id: int) -> None:
        theirs = sa.update(members).filter_by(guild_id=guild_id, user_id=user_id)
        await self._db.write(theirs.values(plays_daily=True))

    async def board(self, guild_id: int, game: str, day: int, reader: int | None = None) -> Board:
        checked = sa.func.coalesce(members.c.checked_at, 0) > self._now() - DAY
        theirs = sa.and_(members.c.guild_id == guild_id, members.c.user_id == attempts.c.user_id)
        result = (attempts.c.outcome, attempts.c.points)
        query = (
            sa.select(attempts.c.user_id, members.c.name, members.c.handle, *result, checked)
            .join_from(attempts, members, theirs)
            .where(attempts.c.day == day, attempts.c.game == game)
            .where(attempts.c.outcome > Outcome.UNFINISHED.value)
            .where(members.c.plays_daily, ~members.c.barred, members.c.present | ~checked)
        )
        best_first = [column.desc() for column in (*result, attempts.c.user_id)]
        top = await self._db.read(query.order_by(*best_first).limit(SHOWN))
        own = await self._db.read(query.where(attempts.c.user_id == reader)) if reader else []
        # The tally is read last, so that it covers every line even if someone finishes meanwhile.
        tally = await self._db.read(
            query.with_only_columns(*result, sa.func.count()).group_by(*result)
        )

        def line(
            user_id: int, name: str, handle: str, outcome: int, points: int, known: bool
        ) -> Line:
            ahead = sum(count for *other, count in tally if other > [outcome, points])
            return Line(ahead + 1, user_id, name, handle, Result(Outcome(outcome), points), known)

        below = (line(*row) for row in own if row not in top)
        return Board(sum(row[-1] for row in tally), [line(*row) for row in top], next(below, None))
