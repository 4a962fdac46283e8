"""Storing a finished game's result and ratings."""

from collections.abc import Sequence

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.club.ratings import Rating, rate
from bot.storage.database import Database
from bot.storage.guilds import GuildStore
from bot.storage.schema import ratings, results
from bot.tables.ending import may_be_rated, place
from bot.tables.model import Table
from games.computers import LEVELS


class ResultStore:
    def __init__(self, database: Database, guilds: GuildStore) -> None:
        self._db, self._guilds = database, guilds

    async def games_finished(self, game: str, user_ids: Sequence[int]) -> dict[int, int]:
        query = sa.select(results.c.user_id, sa.func.count().label("games"))
        query = query.group_by(results.c.user_id)
        query = query.where(results.c.user_id.in_(user_ids), results.c.game == game)
        return {row.user_id: row.games for row in await self._db.read(query)}

    async def add(self, connection: AsyncConnection, table: Table) -> Table:
        """Within the transaction that finishes `table`. It comes back with its rating changes."""
        # Someone forgotten in mid-game still loses, under an id that is nobody's.
        users = {i: table.seats[i].user_id or -(table.id + i) for i in table.people}
        season = None
        if table.venue.ladder is not None and may_be_rated(table):
            settings = await self._guilds.lock(connection, table.venue.ladder)
            if settings.ratings:
                season = settings.season
                table = await self._rate(connection, table, season, list(users.values()))
        levels = {seat.level for seat in table.seats}
        shared = {
            "table_id": table.id,
            "guild_id": table.venue.ladder,
            "game": table.game,
            "level": next((level for level in reversed(LEVELS) if level in levels), None),
            "season": season,
        }
        rows = [
            {
                **shared,
                "seat": index,
                "user_id": user_id,
                "place": place(table, index),
                "rating": (table.seats[index].rating or (None, None))[1],
            }
            for index, user_id in users.items()
        ]
        await connection.execute(sa.insert(results), rows)
        return table

    async def _rate(
        self, connection: AsyncConnection, table: Table, season: int, users: list[int]
    ) -> Table:
        ladder = {"guild_id": table.venue.ladder, "game": table.game, "season": season}
        query = sa.select(ratings).filter_by(**ladder).where(ratings.c.user_id.in_(users))
        known = {r.user_id: Rating(r.mu, r.sigma, r.games) for r in await connection.execute(query)}
        before = [known.get(user_id, Rating()) for user_id in users]
        after = rate(before, [place(table, index) for index in table.people])
        for index, (user_id, old, new) in enumerate(zip(users, before, after, strict=True)):
            upsert = self._db.insert(ratings).values(**ladder, user_id=user_id, **new._asdict())
            key = [*ladder, "user_id"]
            await connection.execute(
                upsert.on_conflict_do_update(index_elements=key, set_=new._asdict())
            )
            table = table.with_seat(index, rating=(old.shown, new.shown))
        return table
