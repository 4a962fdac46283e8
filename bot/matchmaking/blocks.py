"""Who will not be matched with whom. Nobody is told that they have been blocked.

A block of a stranger holds only among strangers. In a server, whoever it hid or kept away would be
known by name, and so would be unmasked.
"""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import NamedTuple

import sqlalchemy as sa

from bot.errors import RefusalError
from bot.matchmaking.digests import Digest
from bot.storage.database import Database
from bot.storage.schema import blocks
from bot.tables.model import Occupant, Table
from games.words import tr

MOST_BLOCKS = 100


class Block(NamedTuple):
    """A block is known by where it was made, as any other name for it could unmask a stranger."""

    table_id: int
    seat: int
    takeovers: int
    name: str  # This is empty once that person has been forgotten.
    blocked_at: float


def holds(anywhere: bool) -> sa.ColumnElement[bool]:
    """Match the blocks that hold in games from anywhere, or else in a server."""
    return sa.true() if anywhere else ~blocks.c.of_stranger


def blockable(table: Table, user_id: int) -> list[Occupant]:
    """Return the other people who have sat at a game that this person has sat at."""
    if table.match is None or not table.has_sat(user_id):
        return []
    return [each for each in table.occupants if each.seat.user_id not in (None, user_id)]


@dataclass(frozen=True)
class Blocks:
    database: Database
    digest: Digest
    now: Callable[[], float]

    async def made_by(self, user_id: int) -> list[Block]:
        query = sa.select(*blocks.c[Block._fields]).filter_by(user_id=user_id)
        found = await self.database.read(query.order_by(blocks.c.blocked_at.desc()))
        return [Block(*row) for row in found]

    async def add(self, user_id: int, table: Table, whom: Occupant) -> None:
        if len(await self.made_by(user_id)) >= MOST_BLOCKS:
            raise RefusalError(
                tr(
                    "You can block {most} players at most. Unblock someone in `/preferences`.",
                    most=MOST_BLOCKS,
                )
            )
        other, of_stranger = whom.seat, table.policy.is_anonymous
        who = {"user_id": user_id, "digest": self.digest(other.user_id or 0)}
        where = {"table_id": table.id, "seat": whom.index, "takeovers": other.takeovers}
        async with self.database.transaction() as connection:
            if not of_stranger:  # Someone who is known by name is listed once.
                await connection.execute(sa.delete(blocks).filter_by(**who, of_stranger=False))
            more = {"name": other.name, "of_stranger": of_stranger, "blocked_at": self.now()}
            await connection.execute(self.database.upsert(blocks, who | where, who | more))

    async def remove(self, user_id: int, block: Block) -> None:
        where = {"table_id": block.table_id, "seat": block.seat, "takeovers": block.takeovers}
        await self.database.write(sa.delete(blocks).filter_by(user_id=user_id, **where))

    async def among(self, user_ids: Collection[int], anywhere: bool = False) -> set[frozenset[int]]:
        """Return each pair of these people of whom one has blocked the other."""
        people = {self.digest(each): each for each in user_ids}
        query = sa.select(blocks.c.user_id, blocks.c.digest).where(
            holds(anywhere), blocks.c.user_id.in_(user_ids), blocks.c.digest.in_(people)
        )
        found = await self.database.read(query)
        return {frozenset((row.user_id, people[row.digest])) for row in found}

    async def forget(self, user_id: int) -> None:
        """Their own blocks go. Those against them stay, without their name."""
        against = sa.update(blocks).filter_by(digest=self.digest(user_id))
        await self.database.write(against.values(name=""))
        await self.database.write(sa.delete(blocks).filter_by(user_id=user_id))
