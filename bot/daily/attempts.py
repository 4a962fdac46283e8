"""Who has tried which deal, and how it went."""

from enum import IntEnum
from typing import Any, NamedTuple

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.daily.policy import DailyPolicy
from bot.storage.database import Database
from bot.storage.schema import daily_attempts as attempts
from bot.tables.model import Table
from games.daily import PLAYER, Score, score


class Outcome(IntEnum):
    """Stored, and ranked by, as these numbers."""

    UNFINISHED = 0
    GAVE_UP = 1
    LOST = 2
    WON = 3


class Result(NamedTuple):
    outcome: Outcome
    points: int

    @property
    def score(self) -> Score | None:
        """If it was played to its end."""
        played = self.outcome >= Outcome.LOST
        return Score(self.outcome == Outcome.WON, self.points) if played else None


class Attempt(NamedTuple):
    day: int
    table_id: int | None  # None once its person has been forgotten
    result: Result
    streak: int  # days running that were played to the end, up to this one
    win_streak: int


def _attempt(row: sa.Row[Any]) -> Attempt:
    result = Result(Outcome(row.outcome), row.points)
    return Attempt(row.day, row.table_id, result, row.streak, row.win_streak)


class Attempts:
    def __init__(self, database: Database) -> None:
        self._db = database

    async def on(self, game: str, daily: DailyPolicy, user_id: int) -> Attempt | None:
        query = sa.select(attempts).filter_by(day=daily.day, game=game)
        query = query.where(attempts.c.user_id.in_((user_id, daily.mark(user_id))))
        return next(map(_attempt, await self._db.read(query)), None)

    async def last_played(self, game: str, user_id: int, by_day: int) -> Attempt | None:
        query = sa.select(attempts).filter_by(user_id=user_id, game=game)
        query = query.where(attempts.c.day <= by_day, attempts.c.outcome >= Outcome.LOST.value)
        found = await self._db.read(query.order_by(attempts.c.day.desc()).limit(1))
        return next(map(_attempt, found), None)

    async def begin(self, table: Table) -> None:
        await self._db.write(self._beginning(table))

    def _beginning(self, table: Table) -> sa.Executable:
        return self._db.insert(attempts).values(_key(table)).on_conflict_do_nothing()

    async def end(self, connection: AsyncConnection, table: Table) -> Table:
        """Store the outcome, in the transaction that ends `table`, if that is an attempt."""
        if not isinstance(table.policy, DailyPolicy):
            return table
        await connection.execute(self._beginning(table))  # a kill may have come between the two
        this = sa.update(attempts).filter_by(**_key(table))
        if table.result.ending == "played":
            won, points = score(table.require_dealt())
            yesterday = sa.select(attempts.c.streak, attempts.c.win_streak).filter_by(
                day=table.policy.day - 1, game=table.game, user_id=table.seats[PLAYER].user_id
            )
            streak, wins = (await connection.execute(yesterday)).first() or (0, 0)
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
