"""What the lifecycle's events do to daily deals and attempts."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import sqlalchemy as sa

from bot.daily.attempts import Attempts
from bot.daily.deals import daily_of
from bot.daily.policy import last_closed
from bot.lifecycle import Lifecycle
from bot.storage.database import Database
from bot.storage.schema import daily_attempts as attempts
from bot.storage.schema import daily_deals, results


@dataclass(frozen=True)
class DailyLifecycle(Lifecycle):
    database: Database
    attempts: Attempts
    now: Callable[[], float]

    async def withdraw_person(self, user_id: int, alias: int) -> None:
        """An attempt under way is a table of theirs alone, which is deleted with their others."""

    async def forget_person(self, user_id: int, alias: int) -> None:
        """An open deal keeps an anonymous mark, or being forgotten would give a second try."""
        tried = sa.select(daily_deals).join(attempts).where(attempts.c.user_id == user_id)
        tried = tried.where(daily_deals.c.day > last_closed(self.now()))
        async with self.database.transaction() as connection:
            for deal in (await connection.execute(tried)).all():
                mark = {"day": deal.day, "game": deal.game, "user_id": daily_of(deal).mark(user_id)}
                marking = self.database.insert(attempts).values(mark).on_conflict_do_nothing()
                await connection.execute(marking)
            await connection.execute(sa.delete(attempts).filter_by(user_id=user_id))

    async def person_barred(self, guild_id: int, user_id: int) -> None:
        """That server's board leaves them out while the bar lasts."""

    async def bot_removed(self, guild_id: int) -> None:
        """An attempt belongs to no server."""

    async def backup_restored(self) -> None:
        """An attempt under way is a table, and is restored as one."""

    async def outage_ended(self) -> None:
        """An attempt gets the time back when it would expire, and a streak when it goes on."""

    async def prune(self, ended_before: float, departed: Sequence[int]) -> None:
        """The days that streaks are counted on from always stay."""
        closed = last_closed(self.now())
        marks = sa.delete(attempts).where(attempts.c.user_id < 0, attempts.c.day <= closed)
        await self.database.write(marks)
        kept_from = min(last_closed(ended_before), self.attempts.last_fair_day(closed + 1))
        old = sa.select(daily_deals.c.day).where(daily_deals.c.day < kept_from)
        for (day,) in await self.database.read(old.distinct()):
            games = sa.select(attempts.c.table_id).filter_by(day=day)
            await self.database.write(sa.delete(results).where(results.c.table_id.in_(games)))
            # Its attempts are deleted with it.
            await self.database.write(sa.delete(daily_deals).filter_by(day=day))
