"""Reading a person's results, a page at a time."""

from dataclasses import dataclass
from typing import NamedTuple

import sqlalchemy as sa

from bot.storage.database import Database
from bot.storage.schema import results

PAGE_SIZE = 4  # A message has five rows of buttons. Each game takes one, and paging the last.


class Played(NamedTuple):
    table_id: int
    game: str
    ended_at: float | None  # The oldest results have no time.
    place: int
    gone: bool
    voided: bool
    seats: int  # This many seats were placed.
    sharing: int  # This many seats, its own included, had the same place.


class Score(NamedTuple):
    """How often a person finished above another, below them, and level with them."""

    above: int
    below: int
    level: int


class HistoryPage(NamedTuple):
    number: int  # Pages count from 0.
    pages: int
    games: int
    played: list[Played]  # The newest comes first.
    score: Score | None


@dataclass(frozen=True)
class History:
    database: Database

    async def page(self, user_id: int, other_id: int | None, number: int) -> HistoryPage:
        """Return a page of their games, or of those that they played with `other_id`."""
        theirs, score = sa.select(results.c.id).where(results.c.user_id == user_id), None
        if other_id is None:
            games = await self.database.scalar(theirs.with_only_columns(sa.func.count()))
        else:
            other = results.alias()
            # A game between strangers is left out, or asking would say who the bird was.
            together = (other.c.table_id == results.c.table_id) & ~other.c.anonymous
            # The + 0 keeps the planner on each game's few rows, and off all of the other's.
            theirs = theirs.join_from(results, other, together & (other.c.user_id + 0 == other_id))
            own, others = results.c.place, other.c.place
            counts = (
                sa.func.count().filter(each, ~other.c.voided)
                for each in (own < others, own > others, own == others)
            )
            ((games, *tally),) = await self.database.read(
                theirs.with_only_columns(sa.func.count(), *counts)
            )
            score = Score(*tally)
        pages = max(1, -(-games // PAGE_SIZE))
        number = min(number, pages - 1)
        shown = theirs.order_by(results.c.id.desc()).limit(PAGE_SIZE).offset(number * PAGE_SIZE)
        return HistoryPage(number, pages, games, await self._played(shown), score)

    async def _played(self, shown: sa.Select[int]) -> list[Played]:
        own, rest = results.alias(), results.alias()
        seats = sa.select(sa.func.count()).where(rest.c.table_id == own.c.table_id)
        sharing = seats.where(rest.c.place == own.c.place)
        query = sa.select(
            *own.c[Played._fields[:-2]], seats.label("seats"), sharing.label("sharing")
        )
        query = query.where(own.c.id.in_(shown)).order_by(own.c.id.desc())
        return [Played(*row) for row in await self.database.read(query)]
