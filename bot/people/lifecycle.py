"""What the lifecycle's events do to people's names and preferences."""

from collections.abc import Sequence
from dataclasses import dataclass

import sqlalchemy as sa

from bot.lifecycle import Lifecycle, delete_in_batches
from bot.people.store import PeopleStore
from bot.storage.database import Database
from bot.storage.schema import entrants, people, results, seats


@dataclass(frozen=True)
class PeopleLifecycle(Lifecycle):
    database: Database
    store: PeopleStore

    async def withdraw_person(self, user_id: int, alias: int) -> None:
        """A preference is never under way."""

    async def forget_person(self, user_id: int, alias: int) -> None:
        await self.database.write(sa.delete(people).filter_by(user_id=user_id))
        self.store.evict(user_id)

    async def person_barred(self, guild_id: int, user_id: int) -> None:
        """Preferences belong to no server."""

    async def bot_removed(self, guild_id: int) -> None:
        """Preferences belong to no server."""

    async def backup_restored(self) -> None:
        """No message has to keep up with a preference."""

    async def outage_ended(self) -> None:
        """Nothing here depends on time."""

    async def prune(self, ended_before: float, departed: Sequence[int]) -> None:
        """Delete those who have not been seen since, and whom nothing else names."""
        traces = (
            sa.exists().where(t.c.user_id == people.c.user_id) for t in (seats, results, entrants)
        )
        unseen = sa.and_(people.c.seen_at < ended_before, ~sa.or_(*traces))
        await delete_in_batches(self.database, people.c.user_id, unseen)
