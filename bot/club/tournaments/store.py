"""Storing tournaments. Every change is a compare-and-swap, and sets off the work that follows."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

import sqlalchemy as sa
from pydantic import TypeAdapter
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.club.tournaments.model import Tournament
from bot.club.tournaments.scores import champions
from bot.errors import RefusalError
from bot.jobs import Jobs
from bot.storage.database import Database
from bot.storage.jobs import JobStore
from bot.storage.schema import entrants, tables, titles, tournaments
from bot.tables.model import Job
from games.words import tr

ADVANCE, SHOW = "tournament", "tournament-post"  # the kinds of job
_JSON = TypeAdapter(Tournament)


class Shown(NamedTuple):
    """What is remembered of a tournament's public messages."""

    message_id: int | None
    shows: str  # the key of its draft
    sends: int  # part of the nonce
    end_announced: bool


class TournamentStore:
    def __init__(self, database: Database, jobs: Jobs, now: Callable[[], float]) -> None:
        self._db, self._jobs, self._now = database, jobs, now

    async def _found(self, *where: sa.ColumnElement[bool]) -> list[Tournament]:
        query = sa.select(tournaments.c.details).where(*where).order_by(tournaments.c.id.desc())
        return [_JSON.validate_json(row.details) for row in await self._db.read(query)]

    async def load(self, tournament_id: int) -> Tournament | None:
        return next(iter(await self._found(tournaments.c.id == tournament_id)), None)

    async def get(self, tournament_id: int) -> Tournament:
        tournament = await self.load(tournament_id)
        if tournament is None:
            raise RefusalError(tr("That tournament is over."))
        return tournament

    async def open_in_guild(self, guild_id: int) -> list[Tournament]:
        is_open = tournaments.c.open_channel_id.is_not(None)
        return await self._found(tournaments.c.guild_id == guild_id, is_open)

    async def latest(self, guild_id: int) -> Tournament | None:
        query = sa.select(sa.func.max(tournaments.c.id)).filter_by(guild_id=guild_id)
        found = await self._db.scalar(query)
        return await self.load(found) if found else None

    async def entered_by(self, user_id: int) -> list[int]:
        query = sa.select(entrants.c.tournament_id).filter_by(user_id=user_id)
        return [row.tournament_id for row in await self._db.read(query)]

    async def tables_in(self, tournament: Tournament, thread_id: int) -> list[int]:
        query = sa.select(tables.c.id).filter_by(guild_id=tournament.guild_id, channel_id=thread_id)
        return [row.id for row in await self._db.read(query)]

    async def insert(self, tournament: Tournament) -> None:
        fixed = {key: getattr(tournament, key) for key in ("id", "guild_id", "channel_id")}
        insert = self._db.insert(tournaments).values(**fixed, **_row(tournament))
        async with self._db.transaction() as connection:
            if added := (await connection.execute(insert.on_conflict_do_nothing())).rowcount:
                await self._set_off_work(connection, tournament)
        if not added:
            raise RefusalError(
                tr(
                    "This channel already has a tournament. `/tournament standings` shows it, "
                    "and `/tournament cancel` calls it off."
                )
            )
        self._jobs.expect(self._now())

    async def change(
        self, tournament_id: int, change: Callable[[Tournament], Tournament]
    ) -> Tournament:
        """Store `change(tournament)`. It is worked out afresh if another change lands first."""
        while True:
            before = await self.get(tournament_id)
            if stored := await self.swap(before, change(before)):
                return stored

    async def swap(self, before: Tournament, after: Tournament) -> Tournament | None:
        """Store `after` if `before` still stands, with its titles if it has just finished."""
        if after == before:
            return before
        after = replace(after, version=before.version + 1)
        update = sa.update(tournaments).filter_by(id=after.id, version=before.version)
        async with self._db.transaction() as connection:
            if not (await connection.execute(update.values(_row(after)))).rowcount:
                return None
            if after.user_ids != before.user_ids:
                await connection.execute(sa.delete(entrants).filter_by(tournament_id=after.id))
                if rows := [{"tournament_id": after.id, "user_id": u} for u in after.user_ids]:
                    await connection.execute(sa.insert(entrants), rows)
            if before.is_open:  # an old one is not shown again, as it would resurface
                if won := _titles(after):
                    await connection.execute(sa.insert(titles), won)
                await self._set_off_work(connection, after)
        self._jobs.expect(self._now())
        return after

    async def _set_off_work(self, connection: AsyncConnection, tournament: Tournament) -> None:
        for kind in (ADVANCE, SHOW):
            job = Job(kind, tournament.id)
            await connection.execute(JobStore(self._db).request(job, self._now()))

    async def shown(self, tournament_id: int) -> Shown:
        query = sa.select(*(tournaments.c[name] for name in Shown._fields))
        (row,) = await self._db.read(query.where(tournaments.c.id == tournament_id))
        return Shown(*row)

    async def note_shown(self, tournament_id: int, **changes: Any) -> None:
        await self._db.write(sa.update(tournaments).filter_by(id=tournament_id).values(changes))

    async def shown_in(self, channel_id: int) -> tuple[int, Shown] | None:
        """The id and the messages of the channel's open tournament."""
        query = sa.select(tournaments.c.id).filter_by(open_channel_id=channel_id)
        found = await self._db.scalar(query)
        return (found, await self.shown(found)) if found else None


def _row(tournament: Tournament) -> dict[str, Any]:
    return {
        "version": tournament.version,
        "open_channel_id": tournament.channel_id if tournament.is_open else None,
        "closed_at": tournament.closed_at,
        "details": _JSON.dump_json(tournament, exclude_defaults=True).decode(),
    }


def _titles(tournament: Tournament) -> list[dict[str, Any]]:
    shared = {
        "tournament_id": tournament.id,
        "guild_id": tournament.guild_id,
        "game": tournament.game,
        "name": tournament.name,
        "won_at": tournament.closed_at,
    }
    winners = (tournament.entrants[each].seat.user_id for each in champions(tournament))
    return [{**shared, "user_id": user_id} for user_id in winners if user_id]
