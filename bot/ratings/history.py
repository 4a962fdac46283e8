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
        if other_id is None:
            theirs = sa.select(results.c.id).filter_by(user_id=user_id).subquery()
            games = await self.database.scalar(sa.select(sa.func.count()).select_from(theirs))
            score = None
        else:
            theirs = _together(user_id, other_id)
            own, other = theirs.c.place, theirs.c.other_place
            counts = (
                sa.func.count().filter(each) for each in (own < other, own > other, own == other)
            )
            ((games, *tally),) = await self.database.read(sa.select(sa.func.count(), *counts))
            score = Score(*tally)
        pages = max(1, -(-games // PAGE_SIZE))
        number = min(number, pages - 1)
        newest = sa.select(theirs.c.id).order_by(theirs.c.id.desc())
        shown = newest.limit(PAGE_SIZE).offset(number * PAGE_SIZE)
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


def _together(user_id: int, other_id: int) -> sa.Subquery:
    """Select the first person's results in their games together. A voided game has no places.

    Grouping reads only these two people's rows, where a join leads either planner to read far more.
    """
    own, counts = results.c.user_id == user_id, ~results.c.voided
    query = sa.select(
        sa.func.max(results.c.id).filter(own).label("id"),
        sa.func.max(results.c.place).filter(own, counts).label("place"),
        sa.func.max(results.c.place).filter(~own, counts).label("other_place"),
    )
    # A game between strangers is left out, or asking would say who the bird was.
    query = query.where(results.c.user_id.in_((user_id, other_id)), ~results.c.anonymous)
    return query.group_by(results.c.table_id).having(sa.func.count() == 2).subquery()
