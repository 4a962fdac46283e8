"""What sitting down and leaving do to matchmaking. It is all part of the table's own transaction.

That is what seats each request exactly once, whenever a process dies and whichever deals.
"""

from collections.abc import Collection
from dataclasses import dataclass, replace

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.errors import RefusalError
from bot.matchmaking.incidents import Incidents
from bot.matchmaking.model import Request, end
from bot.matchmaking.policy import MatchedPolicy
from bot.matchmaking.store import RequestStore
from bot.settings import Settings
from bot.storage.schema import seats
from bot.tables.ending import is_early
from bot.tables.model import Table
from bot.tables.parts import is_slow
from games.words import tr


class MatchChangedError(Exception):
    """One of the match's requests has ended or is seated, or its owner has no room."""


def require_anywhere(is_on: bool) -> None:
    if not is_on:
        raise RefusalError(
            tr("This bot's operator has turned off games between servers. Use `/find` in a server.")
        )


def _playing(table: Table | None) -> set[int]:
    dealt = table.seats if table and table.status == "playing" else ()
    return {seat.user_id for seat in dealt if seat.user_id and seat.presence != "left"}


def abandoners(before: Table, after: Table) -> list[int]:
    """Return who has just let the others down. To resign a duel that is under way is fair."""

    def abandons(index: int) -> bool:
        was, now = before.seats[index].presence, after.seats[index].presence
        if (was, now) == ("here", "left"):
            is_whole = before.active == before.people  # A game that another has spoilt may be left.
            return is_whole and (is_early(after) or len(before.people) > 2)
        # Someone who ran out of time has until the end to come back.
        return (was, now) == ("away", "left") or (now == "away" and not after.is_open)

    return [seat.user_id for i, seat in enumerate(before.seats) if seat.user_id and abandons(i)]


@dataclass(frozen=True)
class SeatWatcher:
    requests: RequestStore
    incidents: Incidents
    settings: Settings

    async def changed(
        self, connection: AsyncConnection, before: Table | None, after: Table
    ) -> bool:
        policy = after.policy if isinstance(after.policy, MatchedPolicy) else MatchedPolicy()
        if before is None and policy.anywhere:
            require_anywhere(self.settings.find_anywhere)
        if before and before.is_open and policy.match_id:
            for user_id in abandoners(before, after):
                await connection.execute(self.incidents.noting(user_id, "abandoned"))
        newcomers = _playing(after) - _playing(before)
        if not newcomers or len(_playing(after)) < 2:
            return False
        theirs = await self.requests.lock_open(connection, newcomers)
        changed = [_once_seated(each, after, policy) for each in theirs]
        seated = sum(each.ending == "seated" for each in changed)
        if before is None and policy.match_id:
            too_many = await _most_tables(connection, newcomers) > self.settings.tables_per_person
            if too_many or seated != len(after.seats):
                raise MatchChangedError
        return bool(await self.requests.write(connection, theirs, changed))


async def _most_tables(connection: AsyncConnection, user_ids: Collection[int]) -> int:
    """Two of a person's matches can be dealt at once. The lock on their requests orders them."""
    theirs = sa.select(sa.func.count()).where(seats.c.user_id.in_(user_ids), seats.c.active)
    return max(await connection.scalars(theirs.group_by(seats.c.user_id)))


def _once_seated(request: Request, table: Table, policy: MatchedPolicy) -> Request:
    if request.pairing and request.pairing.match_id == policy.match_id:
        where = table.channel_id if table.venue.has_channel else None
        return replace(end(request, "seated"), table_id=table.id, played_in=where)
    busy = request.wanted.is_live and not is_slow(table.pace)
    return end(request, "playing") if busy else request
