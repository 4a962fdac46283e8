"""Reading leaderboards and players' statistics."""

from collections.abc import Callable
from typing import NamedTuple

import sqlalchemy as sa

from bot.club.ratings import PROVISIONAL_GAMES, Rating
from bot.storage.database import Database
from bot.storage.schema import members, ratings, results
from bot.tables.paces import DAY

PAGE_SIZE = 10
CHARTED_GAMES = 200


class Entry(NamedTuple):
    user_id: int
    name: str
    handle: str  # empty unless another member has the same name
    rating: Rating
    checked: bool  # Discord has said, within a day, that they are still a member


class Page(NamedTuple):
    number: int  # from 0
    pages: int
    entries: list[Entry]


class Stats(NamedTuple):
    games: int
    wins: int
    streak: int  # wins running, up to the last game
    against: dict[str, tuple[int, int]]  # wins and games, by the strongest computer seated
    ratings: list[int]  # this season, oldest first


class Standings:
    def __init__(self, database: Database, now: Callable[[], float]) -> None:
        self._db, self._now = database, now

    async def leaderboard(self, guild_id: int, game: str, season: int, number: int) -> Page:
        """One page, established players first. Someone known to have gone is left out for a day."""
        checked = sa.func.coalesce(members.c.checked_at, 0) > self._now() - DAY
        theirs = sa.and_(members.c.guild_id == guild_id, members.c.user_id == ratings.c.user_id)
        ladder = (
            sa.select(ratings, members.c.name, members.c.handle, checked.label("checked"))
            .where(
                ratings.c.guild_id == guild_id, ratings.c.game == game, ratings.c.season == season
            )
            .join_from(ratings, members, theirs)
            .where(~members.c.barred, members.c.present | ~checked)
        )
        size = await self._db.scalar(ladder.with_only_columns(sa.func.count()))
        pages = max(1, -(-size // PAGE_SIZE))
        number = max(0, min(number, pages - 1))
        order = (ratings.c.games < PROVISIONAL_GAMES, ratings.c.mu.desc(), ratings.c.user_id)
        found = await self._db.read(
            ladder.order_by(*order).limit(PAGE_SIZE).offset(number * PAGE_SIZE)
        )
        names = sa.select(members.c.name).filter_by(guild_id=guild_id).group_by(members.c.name)
        names = names.where(members.c.name.in_([row.name for row in found]))
        shared = {row.name for row in await self._db.read(names.having(sa.func.count() > 1))}
        entries = [
            Entry(
                row.user_id,
                row.name,
                row.handle if row.name in shared else "",
                Rating(row.mu, row.sigma, row.games),
                row.checked,
            )
            for row in found
        ]
        return Page(number, pages, entries)

    async def stats(self, user_id: int, game: str, guild_id: int | None, season: int) -> Stats:
        """A person's games in one server, or with None everywhere."""
        theirs = [results.c.user_id == user_id, results.c.game == game, ~results.c.voided]
        if guild_id is not None:
            theirs.append(results.c.guild_id == guild_id)
        won = results.c.place == 0
        tallies = await self._db.read(
            sa.select(
                results.c.level,
                sa.func.count().label("games"),
                sa.func.count().filter(won).label("wins"),
                sa.func.max(results.c.id).filter(~won).label("last_loss"),
            )
            .where(*theirs)
            .group_by(results.c.level)
        )
        if not tallies:
            return Stats(0, 0, 0, {}, [])
        last_loss = max(row.last_loss or 0 for row in tallies)
        streak = await self._db.scalar(
            sa.select(sa.func.count()).where(*theirs, results.c.id > last_loss)
        )
        rated = sa.select(results.c.rating).where(*theirs, results.c.season == season)
        latest = rated.order_by(results.c.id.desc()).limit(CHARTED_GAMES)
        return Stats(
            games=sum(row.games for row in tallies),
            wins=sum(row.wins for row in tallies),
            streak=streak,
            against={row.level: (row.wins, row.games) for row in tallies if row.level},
            ratings=[row.rating for row in reversed(await self._db.read(latest))]
            if guild_id
            else [],
        )
