"""Whether a game may be rated, and storing its result and ratings."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import combinations, groupby

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.ratings.rating import Placing, Rating, settle
from bot.servers.store import GuildStore
from bot.storage.database import Database
from bot.storage.schema import COMPUTER, ratings, results
from bot.tables.ending import ended_early, places
from bot.tables.model import CasualBecause, Table
from bot.times import DAY
from games.computers import LEVELS

RATED_GAMES_A_DAY = 10  # This caps the games between any two people in one server.


class ResultStore:
    def __init__(self, database: Database, guilds: GuildStore) -> None:
        self._db, self._guilds = database, guilds

    async def games_finished(self, game: str, user_ids: Sequence[int]) -> dict[int, int]:
        query = sa.select(results.c.user_id, sa.func.count().label("games"))
        query = query.group_by(results.c.user_id)
        query = query.where(results.c.user_id.in_(user_ids), results.c.game == game)
        return {row.user_id: row.games for row in await self._db.read(query)}

    async def why_casual(
        self, table: Table, under_way: Sequence[Table], now: float
    ) -> CasualBecause | None:
        """Return what would keep the table from being rated, apart from its own options.

        Its players' open tables are `under_way`. They count toward the daily cap, because
        otherwise many games begun at once would all be rated.
        """
        guild_id = table.venue.ladder
        if guild_id is None:
            return None
        if not (await self._guilds.settings(guild_id)).ratings:
            return "ratings_off"
        users = {*table.user_ids, *(each.user_id for each in table.admission.invited)}
        if not table.policy.counts_toward_rated_cap or len(users) < 2:
            return None
        query = sa.select(results.c.table_id, results.c.user_id).order_by(results.c.table_id)
        query = query.where(
            results.c.user_id.in_(users),
            # The + 0 makes the planner use the index on people.
            results.c.guild_id + 0 == guild_id,
            results.c.ended_at > now - DAY,
            results.c.season.is_not(None),
            ~results.c.tournament,
        )
        by_table = groupby(await self._db.read(query), lambda row: row.table_id)
        games = {table_id: {row.user_id for row in rows} for table_id, rows in by_table}
        for other in under_way:
            if other.rated and other.guild_id == guild_id and other.policy.counts_toward_rated_cap:
                games[other.id] = users & set(other.user_ids)
        pairs = Counter(pair for met in games.values() for pair in combinations(sorted(met), 2))
        return "daily_cap" if max(pairs.values(), default=0) >= RATED_GAMES_A_DAY else None

    async def add(self, connection: AsyncConnection, table: Table) -> Table:
        """Store the result in the transaction that ends `table`, and add its rating changes."""
        early = ended_early(table)
        placings = {
            index: Placing(place, table.seats[index].presence != "here", early)
            for index, place in sorted(places(table).items())
        }
        if not placings:
            return table
        season, after = None, dict[int, int]()
        if table.rated and table.venue.ladder is not None:
            season = (await self._guilds.lock(connection, table.venue.ladder)).season
        users = {index: await _stored_id(connection, table, index) for index in placings}
        if season is not None:
            table, after = await self._rate(connection, table, season, users, placings)
        levels = {seat.level for seat in table.seats}
        strongest = next((level for level in reversed(LEVELS) if level in levels), None)
        shared = {
            "table_id": table.id,
            "guild_id": table.venue.ladder,
            "audience_id": table.venue.ladder and table.venue.audience_id,
            "game": table.game,
            "season": season,
            "ended_at": table.touched_at,
            "tournament": not table.policy.counts_toward_rated_cap,
            "anonymous": table.policy.is_anonymous,
        }
        rows = [
            {
                **shared,
                **placing._asdict(),
                "seat": i,
                "user_id": users[i],
                "level": table.seats[i].level or strongest,
                "rating": after.get(i),
                "unaided": not (table.seats[i].hints or table.seats[i].others_moves),
            }
            for i, placing in placings.items()
        ]
        await connection.execute(sa.insert(results), rows)
        return table

    async def _rate(
        self,
        connection: AsyncConnection,
        table: Table,
        season: int,
        users: Mapping[int, int],
        placings: Mapping[int, Placing],
    ) -> tuple[Table, dict[int, int]]:
        """Return the table with its rating changes, and each seat's new rating."""
        ladder = {"guild_id": table.venue.ladder, "game": table.game, "season": season}
        query = sa.select(ratings).filter_by(**ladder).where(ratings.c.user_id.in_(users.values()))
        known = {r.user_id: Rating(r.mu, r.sigma, r.games) for r in await connection.execute(query)}
        before = [known.get(user_id, Rating()) for user_id in users.values()]
        after = settle(before, list(placings.values()))
        for (index, user_id), old, new in zip(users.items(), before, after, strict=True):
            key = {**ladder, "user_id": user_id}
            await connection.execute(self._db.upsert(ratings, key, new._asdict()))
            if new.mu != old.mu and table.seats[index].alias is None and user_id > 0:
                table = table.with_seat(index, rating=(old.shown, new.shown))
        return table, {index: new.shown for index, new in zip(users, after, strict=True)}


async def _stored_id(connection: AsyncConnection, table: Table, index: int) -> int:
    """Someone forgotten in mid-game still loses, under the alias that their rating moved to."""
    seat = table.seats[index]
    if seat.level:
        return COMPUTER
    if seat.user_id is None:
        return seat.alias or -(table.id + index)
    if seat.alias is None:
        return seat.user_id
    # This person is being forgotten now. Any results still under their id have yet to be moved.
    unmoved = sa.select(sa.exists().where(results.c.user_id == seat.user_id))
    return seat.user_id if await connection.scalar(unmoved) else seat.alias
