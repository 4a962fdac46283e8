"""What the lifecycle's events do to tournaments."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import sqlalchemy as sa

from bot.lifecycle import Lifecycle, delete_in_batches
from bot.storage.database import Database
from bot.storage.jobs import Job, JobQueue
from bot.storage.schema import night_scores, titles, tournaments
from bot.tournaments import entries
from bot.tournaments.policy import ADVANCE
from bot.tournaments.store import TournamentStore

_OUTLASTING = (titles, night_scores)  # These are kept after their tournament has been pruned.


@dataclass(frozen=True)
class TournamentsLifecycle(Lifecycle):
    database: Database
    store: TournamentStore
    jobs: JobQueue
    now: Callable[[], float]

    async def withdraw_person(self, user_id: int, alias: int) -> None:
        for tournament_id in await self.store.entered_by(user_id):
            await self.store.forget_posts_to(tournament_id, user_id)
            await self.store.change(tournament_id, lambda t: entries.forget(t, user_id))

    async def forget_person(self, user_id: int, alias: int) -> None:
        for kept in _OUTLASTING:
            await self.database.write(sa.delete(kept).filter_by(user_id=user_id))

    async def person_barred(self, guild_id: int, user_id: int) -> None:
        for tournament in await self.store.open_in_guild(guild_id):
            await self.store.change(tournament.id, lambda t: entries.without_barred(t, [user_id]))

    async def bot_removed(self, guild_id: int) -> None:
        for tournament in await self.store.open_in_guild(guild_id):
            await self.store.cancel(tournament.id, "channel_gone")

    async def backup_restored(self) -> None:
        for tournament in await self.store.all_open():
            await self.store.redraw(tournament)

    async def outage_ended(self) -> None:
        """Have the director note the outage in each game's clocks."""
        for tournament in await self.store.all_open():
            if tournament.status == "playing":
                await self.jobs.request(Job(ADVANCE, tournament.id), self.now())

    async def prune(self, ended_before: float, departed: Sequence[int]) -> None:
        unwanted = (tournaments.c.closed_at < ended_before) | tournaments.c.guild_id.in_(departed)
        await delete_in_batches(self.database, tournaments.c.id, unwanted)
        for kept in _OUTLASTING:
            await self.database.write(sa.delete(kept).where(kept.c.guild_id.in_(departed)))
