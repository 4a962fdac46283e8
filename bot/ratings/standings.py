"""Reading leaderboards and players' statistics."""

from collections.abc import Callable
from typing import Any, NamedTuple

import orjson
import sqlalchemy as sa

from bot.ratings.rating import PROVISIONAL_GAMES, Rating
from bot.storage.database import Database
from bot.storage.schema import COMPUTER, members, ratings, results, titles
from bot.times import DAY

PAGE_SIZE = 10
CHARTED_GAMES = 200
PAST_SEASONS = 12  # `/stats` lists this many past seasons. The leaderboards keep them all.
_ORDER = (ratings.c.games < PROVISIONAL_GAMES, ratings.c.mu.desc(), ratings.c.user_id)


class Entry(NamedTuple):
    user_id: int
    name: str
    handle: str  # The username is given only if another member has the same name.
    rating: Rating
    checked: bool  # Discord has confirmed within the last day that they are still a member.


class Page(NamedTuple):
    number: int  # Pages count from 0.
    pages: int
    entries: list[Entry]

    @property
    def unchecked(self) -> list[int]:
        return [entry.user_id for entry in self.entries if not entry.checked]


class PastSeason(NamedTuple):
    number: int
    rating: int
    place: int | None  # The place is None if the player is left off that season's leaderboard.
    players: int


class Title(NamedTuple):
    name: str  # This is the tournament's name, which may be empty.
    won_at: float
    channel_id: int | None  # The oldest titles have none noted.


class Against(NamedTuple):
    wins: int
    games: int
    beaten_unaided: bool  # They have won outright, with no hint and no move by the autopilot.


class Stats(NamedTuple):
    games: int
    wins: int
    streak: int  # This counts the wins since the last loss.
    against: dict[str, Against]  # Each level of computer that they have met has one.
    # These are the season's starting rating, and then the rating after each game.
    ratings: list[int]
    rated_games: int  # If there are many rated games, `ratings` is an even sample of them.
    seasons: list[PastSeason]  # The seasons and the titles are listed newest first.
    titles: list[Title]


class Standings:
    def __init__(self, database: Database, now: Callable[[], float]) -> None:
        self._db, self._now = database, now

    def _ladder(self, guild_id: int, game: str, *seasons: int) -> sa.Select[*tuple[Any, ...]]:
        """Select a leaderboard's rows. A player who has left the server is omitted for a day."""
        checked = sa.func.coalesce(members.c.checked_at, 0) > self._now() - DAY
        theirs = sa.and_(members.c.guild_id == guild_id, members.c.user_id == ratings.c.user_id)
        return (
            sa.select(ratings, members.c.name, members.c.handle, checked.label("checked"))
            .where(ratings.c.guild_id == guild_id, ratings.c.game == game)
            .where(ratings.c.season.in_(seasons))
            .join_from(ratings, members, theirs)
            .where(~members.c.barred, members.c.present | ~checked)
        )

    async def leaderboard(self, guild_id: int, game: str, season: int, number: int) -> Page:
        ladder = self._ladder(guild_id, game, season)
        size = await self._db.scalar(ladder.with_only_columns(sa.func.count()))
        pages = max(1, -(-size // PAGE_SIZE))
        number = max(0, min(number, pages - 1))
        found = await self._db.read(
            ladder.order_by(*_ORDER).limit(PAGE_SIZE).offset(number * PAGE_SIZE)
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

    async def rating(self, user_id: int, game: str, guild_id: int | None, season: int) -> Rating:
        query = sa.select(ratings.c.mu, ratings.c.sigma, ratings.c.games)
        theirs = query.filter_by(guild_id=guild_id, game=game, season=season, user_id=user_id)
        return next(map(Rating._make, await self._db.read(theirs)), Rating())

    async def stats(self, user_id: int, game: str, guild_id: int | None, season: int) -> Stats:
        """Sum up a person's games in one server, or everywhere if `guild_id` is None."""
        theirs = [results.c.user_id == user_id, results.c.game == game, ~results.c.voided]
        if guild_id is not None:
            theirs.append(results.c.guild_id == guild_id)
        won = results.c.place == 0
        # Each result lies on a page of its own, so one pass gathers the chart's points too.
        point = sa.cast(results.c.id, sa.Text) + "," + sa.cast(results.c.rating, sa.Text)
        ((games, wins, last_loss, met_computers, points),) = await self._db.read(
            sa.select(
                sa.func.count(),
                sa.func.count().filter(won),
                sa.func.coalesce(sa.func.max(results.c.id).filter(~won), 0),
                sa.func.count(results.c.level),
                sa.func.aggregate_strings(point, ",").filter(results.c.season == season),
            ).where(*theirs)
        )
        won_titles = await self._titles(user_id, game, guild_id)
        if not games:
            return Stats(0, 0, 0, {}, [], 0, [], won_titles)
        streak = await self._db.scalar(
            sa.select(sa.func.count()).where(*theirs, results.c.id > last_loss)
        )
        rated = _newest_first(points) if guild_id and points else []
        return Stats(
            games=games,
            wins=wins,
            streak=streak,
            against=await self._against(*theirs) if met_computers else {},
            ratings=[Rating().shown, *_charted(rated)] if rated else [],
            rated_games=len(rated),
            seasons=await self._past_seasons(user_id, game, guild_id, season) if guild_id else [],
            titles=won_titles,
        )

    async def _against(self, *theirs: sa.ColumnElement[bool]) -> dict[str, Against]:
        """Count a game once for each level in it. To finish above all of that level is to win."""
        computer = results.alias()
        # The + 0 keeps the planner on the game's few rows, and off every computer's result.
        same_game = (computer.c.table_id == results.c.table_id) & (
            computer.c.user_id + 0 == COMPUTER
        )
        # The oldest results have no rows for computers, and know only the strongest.
        level = sa.func.coalesce(computer.c.level, results.c.level).label("against")
        best = sa.func.min(computer.c.place).label("best")
        games = (
            sa.select(level, results.c.place, results.c.unaided, best)
            .outerjoin_from(results, computer, same_game)
            .where(*theirs, results.c.level.is_not(None))
            .group_by(results.c.id, results.c.place, results.c.unaided, level)
            .subquery()
        )
        won = (games.c.place == 0) | (games.c.place < games.c.best)
        outright = games.c.unaided & (games.c.place == 0) & (sa.func.coalesce(games.c.best, 1) > 0)
        counts = sa.func.count().filter(won), sa.func.count(), sa.func.count().filter(outright) > 0
        found = await self._db.read(sa.select(games.c.against, *counts).group_by(games.c.against))
        return {level: Against(*tally) for level, *tally in found}

    async def _titles(self, user_id: int, game: str, guild_id: int | None) -> list[Title]:
        query = sa.select(*titles.c["name", "won_at", "channel_id"])
        query = query.filter_by(user_id=user_id, game=game)
        query = query if guild_id is None else query.filter_by(guild_id=guild_id)
        return [Title(*row) for row in await self._db.read(query.order_by(titles.c.won_at.desc()))]

    async def _past_seasons(
        self, user_id: int, game: str, guild_id: int, current: int
    ) -> list[PastSeason]:
        query = sa.select(ratings).filter_by(user_id=user_id, game=game, guild_id=guild_id)
        query = query.where(ratings.c.season < current).order_by(ratings.c.season.desc())
        own = await self._db.read(query.limit(PAST_SEASONS))
        if not own:
            return []
        ranked = self._ladder(guild_id, game, *(row.season for row in own)).with_only_columns(
            ratings.c.season,
            ratings.c.user_id,
            sa.func.row_number()
            .over(partition_by=ratings.c.season, order_by=_ORDER)
            .label("place"),
            sa.func.count().over(partition_by=ratings.c.season).label("players"),
        )
        found = await self._db.read(sa.select(ranked.subquery()).filter_by(user_id=user_id))
        places = {row.season: (row.place, row.players) for row in found}
        return [
            PastSeason(row.season, Rating(row.mu).shown, *places.get(row.season, (None, 0)))
            for row in own
        ]


def _newest_first(points: str) -> list[int]:
    """Return the ratings in `id,rating,id,rating`, whose pairs may come in any order."""
    numbers = orjson.loads(f"[{points}]")
    by_id = dict(zip(numbers[::2], numbers[1::2], strict=True))
    return [by_id[result_id] for result_id in sorted(by_id, reverse=True)]


def _charted(newest_first: list[int]) -> list[int]:
    """Sample ratings evenly, counting back from the latest, and put them in order of play."""
    stride = -(-len(newest_first) // CHARTED_GAMES)
    return newest_first[::stride][::-1]
