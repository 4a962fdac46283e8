"""How often a person may abandon a game, let a match down, or call a server's players."""

from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import Literal

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.matchmaking.digests import Digest
from bot.servers.store import GuildStore
from bot.storage.database import Database
from bot.storage.schema import incidents
from bot.times import DAY, HOUR, MINUTE

Kind = Literal["abandoned", "not_ready", "called"]
_COUNTS_FOR: dict[Kind, float] = {"abandoned": 7 * DAY, "not_ready": HOUR, "called": DAY}
# After the first incident that still counts, the second and so on, a person waits this long.
_WAITS: dict[Kind, tuple[float, ...]] = {
    "abandoned": (0, 10 * MINUTE, HOUR, DAY),
    "not_ready": (0, 0, 10 * MINUTE),
}
_BETWEEN_CALLS, _CALLS_A_DAY = 30 * MINUTE, 2


class TooSoonToCallError(Exception):
    def __init__(self, until: float, own_limit: bool) -> None:
        super().__init__(until)
        self.until, self.own_limit = until, own_limit


@dataclass(frozen=True)
class Incidents:
    database: Database
    guilds: GuildStore
    digest: Digest
    now: Callable[[], float]

    def noting(self, user_id: int, kind: Kind, guild_id: int | None = None) -> sa.Executable:
        """Return the statement, for a transaction."""
        row = {"digest": self.digest(user_id), "kind": kind, "happened_at": self.now()}
        insert = self.database.insert(incidents).values(**row, guild_id=guild_id)
        return insert.on_conflict_do_nothing()

    async def note(self, user_id: int, kind: Kind) -> None:
        await self.database.write(self.noting(user_id, kind))

    def _recent(self, kind: Kind, **columns: object) -> sa.Select[float]:
        times = sa.select(incidents.c.happened_at).filter_by(kind=kind, **columns)
        counting = times.where(incidents.c.happened_at > self.now() - _COUNTS_FOR[kind])
        return counting.order_by(incidents.c.happened_at)

    async def must_wait(self, user_id: int, for_live: bool) -> tuple[Kind, float] | None:
        """Return why this person may not be matched yet, and until when."""
        for kind, waits in _WAITS.items():
            if kind == "not_ready" and not for_live:
                continue
            times = await self.database.read(self._recent(kind, digest=self.digest(user_id)))
            if times and (until := times[-1][0] + waits[: len(times)][-1]) > self.now():
                return kind, until
        return None

    @asynccontextmanager
    async def calling(self, guild_id: int, user_id: int) -> AsyncIterator[None]:
        """Use up a call, or refuse. If the block raises, the call is given back."""
        async with self.database.transaction() as connection:
            await self.guilds.lock(connection, guild_id)
            await self._require_may_call(connection, guild_id, user_id)
            since = self.now()
            await connection.execute(self.noting(user_id, "called", guild_id))
        try:
            yield
        except Exception:
            calls = sa.delete(incidents).filter_by(kind="called", guild_id=guild_id)
            await self.database.write(calls.where(incidents.c.happened_at >= since))
            raise

    async def _require_may_call(
        self, connection: AsyncConnection, guild_id: int, user_id: int
    ) -> None:
        own = list(await connection.scalars(self._recent("called", digest=self.digest(user_id))))
        if len(own) >= _CALLS_A_DAY:
            raise TooSoonToCallError(own[-_CALLS_A_DAY] + DAY, own_limit=True)
        here = list(await connection.scalars(self._recent("called", guild_id=guild_id)))
        if here and here[-1] + _BETWEEN_CALLS > self.now():
            raise TooSoonToCallError(here[-1] + _BETWEEN_CALLS, own_limit=False)

    async def prune(self, departed: Sequence[int]) -> None:
        spent = (
            (incidents.c.kind == kind) & (incidents.c.happened_at < self.now() - life)
            for kind, life in _COUNTS_FOR.items()
        )
        gone = sa.or_(*spent, incidents.c.guild_id.in_(departed))
        await self.database.write(sa.delete(incidents).where(gone))
