"""What the lifecycle's events do to results, ratings and seasons."""

from collections.abc import Sequence
from dataclasses import dataclass

import sqlalchemy as sa

from bot.lifecycle import Lifecycle, delete_in_batches
from bot.storage.database import Database
from bot.storage.schema import guilds, members, podiums, ratings, results


@dataclass(frozen=True)
class RatingsLifecycle(Lifecycle):
    database: Database

    async def withdraw_person(self, user_id: int, alias: int) -> None:
        """A result is never under way."""

    async def forget_person(self, user_id: int, alias: int) -> None:
        """Their results in servers stay under the alias, so that others' ratings still add up."""
        async with self.database.transaction() as connection:
            servers = sa.select(members.c.guild_id).where(members.c.user_id == user_id)
            held = sa.select(guilds.c.id).where(guilds.c.id.in_(servers)).order_by(guilds.c.id)
            await connection.execute(held.with_for_update())  # Whatever writes ratings locks these.
            await connection.execute(sa.delete(results).where(_theirs_alone(user_id)))
            await connection.execute(sa.delete(results).filter_by(user_id=user_id, guild_id=None))
            for kept in (results, ratings):
                update = sa.update(kept).filter_by(user_id=user_id)
                await connection.execute(update.values(user_id=alias))

    async def person_barred(self, guild_id: int, user_id: int) -> None:
        """Their rating stays, and leaderboards leave them out while the bar lasts."""

    async def bot_removed(self, guild_id: int) -> None:
        """Ratings stay until the server is pruned, in case the bot is invited back."""

    async def backup_restored(self) -> None:
        """No message has to keep up with a rating."""

    async def outage_ended(self) -> None:
        """A season that should have ended meanwhile has a job that is still due."""

    async def prune(self, ended_before: float, departed: Sequence[int]) -> None:
        await delete_in_batches(self.database, results.c.id, results.c.guild_id.in_(departed))
        for kept in (ratings, podiums):
            await self.database.write(sa.delete(kept).where(kept.c.guild_id.in_(departed)))


def _theirs_alone(user_id: int) -> sa.ColumnElement[bool]:
    """Match every row of their games outside servers in which nobody else has a result."""
    own, other = results.alias(), results.alias()
    shared = sa.exists().where(
        other.c.table_id == own.c.table_id, other.c.user_id > 0, other.c.user_id != user_id
    )
    games = sa.select(own.c.table_id).filter_by(user_id=user_id, guild_id=None)
    return results.c.table_id.in_(games.where(~shared))
