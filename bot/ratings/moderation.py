"""A server's results as its moderators see them: listed, exported and voided."""

import asyncio
from bisect import bisect
from collections.abc import Iterable, Sequence
from itertools import accumulate, groupby
from typing import Any

import sqlalchemy as sa

from bot.errors import RefusalError
from bot.ratings.rating import Placing, Rating, settle
from bot.servers.store import GuildStore
from bot.storage.database import Database
from bot.storage.schema import COMPUTER, members, ratings, results
from games.words import tr

Result = sa.Row[Any]  # A row holds one seat's result in one game.


class RatingReplay:
    """This works out one ladder's ratings afresh from its results."""

    def __init__(self) -> None:
        self.ratings: dict[int, Rating] = {}
        self.corrections: list[dict[str, int]] = []  # These mend the ratings stored with results.

    def play(self, rows: Iterable[Result]) -> None:
        for _, game in groupby(rows, lambda row: row.table_id):
            players = list(game)
            before = [self.ratings.get(row.user_id, Rating()) for row in players]
            after = settle(before, [Placing(row.place, row.gone, row.early) for row in players])
            for row, new in zip(players, after, strict=True):
                self.ratings[row.user_id] = new
                if new.shown != row.rating:
                    self.corrections.append({"result_id": row.id, "rating": new.shown})


class Moderation:
    def __init__(self, database: Database, guilds: GuildStore) -> None:
        self._db, self._guilds = database, guilds

    async def latest(self, guild_id: int, limit: int) -> list[list[Result]]:
        """Return the games in the last `limit` results, newest first, with players' names."""
        # A migration added computers' rows to old games, so only people's rows give the order.
        recent = sa.select(results.c.table_id).filter_by(guild_id=guild_id)
        recent = recent.where(results.c.user_id != COMPUTER).order_by(results.c.id.desc())
        query = _named().where(results.c.table_id.in_(recent.limit(limit).correlate(None)))
        games: dict[int, list[Result]] = {}
        for row in await self._db.read(query.order_by(results.c.id)):
            games.setdefault(row.table_id, []).append(row)
        newest = list(reversed(games.values()))
        return newest[: bisect(list(accumulate(map(len, newest))), limit)]

    async def game(self, guild_id: int, table_id: int) -> Sequence[Result]:
        query = _named().where(results.c.guild_id == guild_id, results.c.table_id == table_id)
        if found := await self._db.read(query.order_by(results.c.id)):
            return found
        raise RefusalError(tr("This server has no such result. Pick one from the list."))

    async def require_may_void(self, game: Sequence[Result], moderator: int, seated: bool) -> None:
        """`seated` is whether the moderator sat in it: a stopped game has only leavers' rows."""
        if game[0].voided:
            raise RefusalError(tr("That result is already void."))
        if game[0].season is not None:
            await self._require_disinterested(game, moderator, seated)

    async def void(self, game: Sequence[Result]) -> None:
        """Cancel a result, and work out again every rating that came after it."""
        table_id = game[0].table_id
        voiding = sa.update(results).where(results.c.table_id == table_id).values(voided=True)
        if game[0].season is None:
            await self._db.write(voiding)
            return
        ladder = {"guild_id": game[0].guild_id, "game": game[0].game, "season": game[0].season}
        while not await self._rerate(ladder, table_id, voiding):
            pass

    async def _require_disinterested(
        self, game: Sequence[Result], moderator: int, seated: bool
    ) -> None:
        losers = [row.user_id for row in game if row.place > 0]
        if moderator in losers or (seated and all(row.user_id != moderator for row in game)):
            raise RefusalError(
                tr("You sat in that rated game and did not win it. Ask another moderator.")
            )
        # `/forget-me` takes all of a person's results, so having one this old clears the moderator.
        as_old = sa.exists().where(results.c.user_id == moderator, results.c.id <= game[-1].id)
        if min(losers, default=0) < 0 and not await self._db.scalar(sa.select(as_old)):
            raise RefusalError(
                tr(
                    "Someone who lost that game has since been forgotten, so I can't tell that it "
                    "wasn't you. A moderator who had finished a game by then can void it."
                )
            )

    async def _rerate(self, ladder: dict[str, Any], table_id: int, voiding: sa.Update) -> bool:
        """Replay the ratings without a lock. Return False if a void or an erasure came between."""
        standing = sa.select(results).filter_by(**ladder)
        standing = standing.where(~results.c.voided, results.c.table_id != table_id)
        rows, replayed = await self._db.read(standing.order_by(results.c.id)), RatingReplay()
        await asyncio.to_thread(replayed.play, rows)
        last = rows[-1].id if rows else 0
        counts = standing.where(results.c.id <= last).with_only_columns(
            sa.func.count(), sa.func.count().filter(results.c.user_id < 0)
        )
        expected = len(rows), sum(row.user_id < 0 for row in rows)
        async with self._db.transaction() as connection:
            await self._guilds.lock(connection, ladder["guild_id"])
            if tuple((await connection.execute(counts)).one()) != expected:
                return False
            since = standing.where(results.c.id > last).order_by(results.c.id)
            replayed.play((await connection.execute(since)).all())
            await connection.execute(voiding)
            await connection.execute(sa.delete(ratings).filter_by(**ladder))
            if rated := replayed.ratings.items():
                fresh = [{**ladder, "user_id": user, **rating._asdict()} for user, rating in rated]
                await connection.execute(sa.insert(ratings), fresh)
            if replayed.corrections:
                correct = sa.update(results).where(results.c.id == sa.bindparam("result_id"))
                await connection.execute(correct, replayed.corrections)
        return True


def _named() -> sa.Select[Any]:
    theirs = (members.c.guild_id == results.c.guild_id) & (members.c.user_id == results.c.user_id)
    return sa.select(results, members.c.name, members.c.handle).outerjoin(members, theirs)
