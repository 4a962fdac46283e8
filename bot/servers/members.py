"""People as one server knows them: their name there, whether they still belong, and bars."""

from collections.abc import Callable, Iterable
from typing import Any

import sqlalchemy as sa

from bot.storage.database import Database
from bot.storage.schema import members


class MemberStore:
    def __init__(self, database: Database, now: Callable[[], float]) -> None:
        self._db, self._now = database, now

    async def _set(self, guild_id: int, user_id: int, **changes: Any) -> None:
        upsert = self._db.insert(members).values(guild_id=guild_id, user_id=user_id, **changes)
        key = ["guild_id", "user_id"]
        await self._db.write(upsert.on_conflict_do_update(index_elements=key, set_=changes))

    async def _update(self, guild_id: int, user_id: int, **changes: Any) -> int:
        """Update without inserting, so that onlookers and erased people are not stored."""
        theirs = sa.update(members).filter_by(guild_id=guild_id, user_id=user_id)
        return await self._db.write(theirs.values(changes))

    async def sat_down(self, guild_id: int, user_id: int, name: str, handle: str) -> None:
        await self._set(guild_id, user_id, name=name, handle=handle, present=True)

    async def seen(self, guild_id: int, user_id: int, name: str, handle: str) -> None:
        theirs = sa.update(members).filter_by(guild_id=guild_id, user_id=user_id, barred=False)
        await self._db.write(theirs.values(name=name, handle=handle, present=True))

    async def checked(self, guild_id: int, user_id: int, names: tuple[str, str] | None) -> None:
        """Store the name and username that Discord gave. None means that the member has left."""
        named = {"name": names[0], "handle": names[1]} if names else {}
        await self._update(guild_id, user_id, present=bool(names), checked_at=self._now(), **named)

    async def set_barred(self, guild_id: int, user_id: int, barred: bool) -> None:
        await (self._set if barred else self._update)(guild_id, user_id, barred=barred)

    async def barred_among(self, guild_id: int | None, user_ids: Iterable[int]) -> list[int]:
        if guild_id is None:
            return []
        query = sa.select(members.c.user_id).filter_by(guild_id=guild_id, barred=True)
        found = await self._db.read(query.where(members.c.user_id.in_(list(user_ids))))
        return [row.user_id for row in found]
