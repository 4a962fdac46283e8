"""Short-lived facts that every process must agree on, such as that a press was already taken."""

from collections.abc import Callable
from hashlib import sha256

import sqlalchemy as sa

from bot.storage.database import Database
from bot.storage.schema import marks
from bot.times import MINUTE

_THIS, _NOW = marks.c.name == sa.bindparam("mark"), sa.bindparam("now", type_=sa.Double)
_HAS = sa.select(marks.c.name).where(_THIS, marks.c.expires_at > _NOW)
_REMOVE = sa.delete(marks).where(_THIS)
_SWEEP = sa.delete(marks).where(marks.c.expires_at <= _NOW)


def _name(about: object) -> str:
    """A mark may be about a person, whose id must not outlast `/forget-me`."""
    return sha256(repr(about).encode()).hexdigest()[:32]


class Marks:
    def __init__(self, database: Database, now: Callable[[], float]) -> None:
        self._db, self._now, self._swept_at = database, now, 0.0
        until = sa.bindparam("until", type_=sa.Double)
        insert = database.insert(marks).values(name=sa.bindparam("mark"), expires_at=until)
        self._add = insert.on_conflict_do_update(
            index_elements=["name"], set_={"expires_at": until}, where=marks.c.expires_at <= _NOW
        )

    async def add(self, about: object, seconds: float) -> bool:
        """Return False, and change nothing, if it is already marked."""
        now = self._now()
        if abs(now - self._swept_at) > MINUTE:
            await self.sweep()
        row = {"mark": _name(about), "until": now + seconds, "now": now}
        return bool(await self._db.write(self._add, row, flush=False))

    async def renew(self, about: object, seconds: float) -> None:
        key, changes = {"name": _name(about)}, {"expires_at": self._now() + seconds}
        await self._db.write(self._db.upsert(marks, key, changes), flush=False)

    async def sweep(self) -> None:
        self._swept_at = self._now()
        await self._db.write(_SWEEP, {"now": self._swept_at}, flush=False)

    async def has(self, about: object) -> bool:
        return bool(await self._db.read(_HAS, {"mark": _name(about), "now": self._now()}))

    async def remove(self, about: object) -> None:
        await self._db.write(_REMOVE, {"mark": _name(about)}, flush=False)
