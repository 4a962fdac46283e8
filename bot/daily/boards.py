"""One server's board for one deal: those who have used `/daily` there, wherever they played."""

from collections.abc import Callable
from typing import NamedTuple

import sqlalchemy as sa

from bot.daily.attempts import Outcome, Result
from bot.storage.database import Database
from bot.storage.schema import daily_attempts as attempts
from bot.storage.schema import members
from bot.times import DAY

SHOWN = 10


class Line(NamedTuple):
    place: int  # from 1, and shared by equal results
    user_id: int
    name: str
    handle: str
    result: Result
    checked: bool  # Discord has said, within a day, that they are still a member


class Board(NamedTuple):
    players: int
    top: list[Line]
    own: Line | None  # the reader's, if it is further down

    @property
    def unchecked(self) -> list[int]:
        return [line.user_id for line in self.top if not line.checked]


class Boards:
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
        # After the lines, so that it counts them all though someone finishes meanwhile.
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
