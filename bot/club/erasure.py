"""Deleting what is no longer needed, and forgetting people who ask."""

import logging
import secrets
from collections.abc import Callable
from contextlib import suppress

import sqlalchemy as sa

from bot.club.daily.attempts import Attempts
from bot.club.tournaments import entries
from bot.club.tournaments.store import TournamentStore
from bot.errors import DamagedTableError
from bot.jobs import Jobs
from bot.settings import Settings
from bot.storage import rows
from bot.storage.database import Database
from bot.storage.schema import (
    entrants,
    guilds,
    members,
    people,
    podiums,
    ratings,
    results,
    seats,
    tables,
    titles,
    tournaments,
)
from bot.storage.tables import TableStore
from bot.table_changer import TableChanger
from bot.tables import presence
from bot.tables.model import Job, Table
from bot.tables.paces import DAY, MINUTE
from bot.tables.posts import Posts

log = logging.getLogger(__name__)

_BATCH = 200  # rows a statement, so that moves are stored in between
PRUNE, _FLUSH = Job("prune"), Job("flush")


class Eraser:
    def __init__(
        self,
        database: Database,
        store: TableStore,
        service: TableChanger,
        tournaments: TournamentStore,
        attempts: Attempts,
        jobs: Jobs,
        settings: Settings,
        now: Callable[[], float],
    ) -> None:
        self._db, self._store, self._service = database, store, service
        self._jobs, self._settings, self._now = jobs, settings, now
        self._tournaments = tournaments
        self._attempts = attempts
        jobs.handlers |= {PRUNE.kind: self._prune, _FLUSH.kind: self._flush}

    async def _prune(self, _: int) -> float:
        old = self._now() - self._settings.keep_games_days * DAY
        pruned = await self._delete(tables.c.id, tables.c.closed_at < old)
        await self._delete(tournaments.c.id, tournaments.c.closed_at < old)
        await self._attempts.prune(old)
        departed = guilds.c.left_at < self._now() - self._settings.keep_servers_days * DAY
        for (guild_id,) in await self._db.read(sa.select(guilds.c.id).where(departed)):
            pruned += await self._delete(tables.c.id, tables.c.guild_id == guild_id)
            await self._delete(results.c.id, results.c.guild_id == guild_id)
            for kept in (ratings, members, tournaments, titles, podiums):
                await self._db.write(sa.delete(kept).where(kept.c.guild_id == guild_id))
            await self._jobs.drop_all_for(guild_id)
            await self._db.write(sa.delete(guilds).where(guilds.c.id == guild_id))
        traces = (
            sa.exists().where(t.c.user_id == people.c.user_id) for t in (seats, results, entrants)
        )
        await self._delete(people.c.user_id, sa.and_(people.c.seen_at < old, ~sa.or_(*traces)))
        known = sa.exists().where(people.c.user_id == members.c.user_id)
        await self._db.write(sa.delete(members).where(~members.c.barred, ~known))
        if pruned:
            log.info("pruned %d old tables", pruned)
        return self._now() + DAY

    async def _delete(self, key: sa.Column[int], where: sa.ColumnElement[bool]) -> int:
        deleted = 0
        while found := await self._db.read(sa.select(key).where(where).limit(_BATCH)):
            ids = [row[0] for row in found]
            deleted += await self._db.write(sa.delete(key.table).where(key.in_(ids)))
            for table_id in ids if key.table is tables else ():
                self._store.evict(table_id)
        return deleted

    async def forget(self, user_id: int) -> None:
        """Safe to run again if it is interrupted."""
        for tournament_id in await self._tournaments.entered_by(user_id):  # so no round seats them
            await self._tournaments.change(tournament_id, lambda t: entries.forget(t, user_id))
        theirs = sa.select(seats.c.table_id).where(seats.c.user_id == user_id)
        alias = await self._leave_games(user_id, theirs)
        await self._anonymise(user_id, alias)
        while found := await self._db.read(theirs):  # a rematch may seat them meanwhile
            for (table_id,) in found:
                await self._forget_at(table_id, user_id, alias)
        await self._attempts.forget(user_id)
        # Again later, for a backup's reader to have left and any message in flight to have landed.
        await self._jobs.request(_FLUSH, self._now() + MINUTE)
        await self._db.flush_deleted()

    async def _leave_games(self, user_id: int, theirs: sa.Select[int]) -> int:
        """Gives the id, which is nobody's, that their results will stay under."""
        games: list[Table] = []
        for (table_id,) in await self._db.read(theirs.join(tables).filter_by(status="playing")):
            with suppress(DamagedTableError):
                games += filter(None, [await self._store.load(table_id)])
        earlier = (s.alias for t in games for s in t.seats if s.user_id == user_id and s.alias)
        alias = next(earlier, -1 - secrets.randbits(62))
        for table in games:
            if table.venue.is_shared:
                await self._service.change(
                    table.id, lambda t, now: presence.leave_as(t, user_id, alias, now)
                )
        return alias

    async def _anonymise(self, user_id: int, alias: int) -> None:
        """Their results stay, so that others' ratings still add up. So does a moderator's bar."""
        async with self._db.transaction() as connection:
            servers = sa.select(members.c.guild_id).where(members.c.user_id == user_id)
            held = sa.select(guilds.c.id).where(guilds.c.id.in_(servers)).order_by(guilds.c.id)
            await connection.execute(held.with_for_update())  # as whatever writes ratings does
            in_dms = sa.and_(results.c.user_id == user_id, results.c.guild_id.is_(None))
            await connection.execute(sa.delete(results).where(in_dms))
            for kept in (results, ratings):
                update = sa.update(kept).where(kept.c.user_id == user_id)
                await connection.execute(update.values(user_id=alias))
            await connection.execute(sa.delete(titles).filter_by(user_id=user_id))
            await connection.execute(sa.delete(people).where(people.c.user_id == user_id))
            await connection.execute(sa.delete(members).filter_by(user_id=user_id, barred=False))
            blank = {"name": "", "handle": "", "present": True, "checked_at": None}
            blank |= {"plays_daily": False}
            await connection.execute(sa.update(members).filter_by(user_id=user_id).values(blank))

    async def _flush(self, _: int) -> float | None:
        return None if await self._db.flush_deleted() else self._now() + MINUTE

    async def _forget_at(self, table_id: int, user_id: int, alias: int) -> None:
        this = tables.c.id == table_id
        try:
            table = await self._store.load(table_id)
        except DamagedTableError:
            table = None
        if table is None or not table.venue.is_shared:
            await self._delete(tables.c.id, this)
            return
        if not table.is_open:
            # With no posts it is not shown again: an old game must not resurface in its channel.
            no_posts = rows.posts_json(Posts())
            await self._db.write(sa.update(tables).where(this).values(posts=no_posts))
            self._store.evict(table_id)
        # The publisher keeps no post for someone who has no seat, even one that is still in flight.
        await self._service.change(table_id, lambda t, now: presence.forget(t, user_id, alias, now))
