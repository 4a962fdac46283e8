"""Storing tournaments. Every change is a compare-and-swap, and requests the work that follows."""

import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any

import sqlalchemy as sa
from pydantic import TypeAdapter, ValidationError
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.errors import NewerTableError, RefusalError
from bot.publishing import amendments
from bot.publishing.posts import TABLE, MessageStates
from bot.publishing.store import PUBLISH_BACKSTOP, SubjectStore, read_posts
from bot.storage.database import Database
from bot.storage.jobs import Job, JobQueue
from bot.storage.schema import entrants, night_scores, results, tables, titles, tournaments
from bot.tournaments import entries, nights, schedule
from bot.tournaments.model import MOST_IN_A_SERVER, CancelledBecause, Tournament
from bot.tournaments.policy import ADVANCE
from bot.tournaments.standings import champions
from games.words import tr

log = logging.getLogger(__name__)

_JSON = TypeAdapter(Tournament)
_LOAD = sa.select(*tournaments.c["id", "details", "posts"])


class UnreadableTournamentError(NewerTableError):
    def __str__(self) -> str:
        return tr(
            "I can't read that tournament, so I have left it as it is. It may be from a newer "
            "version of Birdtable. Ask whoever runs this bot."
        )


class TournamentStore(SubjectStore[Tournament]):
    def __init__(
        self,
        database: Database,
        jobs: JobQueue,
        new_id: Callable[[], Awaitable[int]],
        now: Callable[[], float],
    ) -> None:
        super().__init__(database, tournaments)
        self._jobs, self.new_id, self._now = jobs, new_id, now

    async def _found(self, *where: sa.ColumnElement[bool]) -> list[Tournament]:
        """Leave out any that cannot be read, so that one of them stops no other work."""
        found = []
        for row in await self._db.read(_LOAD.where(*where).order_by(tournaments.c.id.desc())):
            with suppress(UnreadableTournamentError):
                found.append(_read_row(row)[0])
        return found

    async def load(self, tournament_id: int) -> Tournament | None:
        stored = await self.load_with_posts(tournament_id)
        return stored[0] if stored else None

    async def load_with_posts(
        self, subject_id: int, fresh: bool = True
    ) -> tuple[Tournament, MessageStates] | None:
        for row in await self._db.read(_LOAD.filter_by(id=subject_id)):
            return _read_row(row)
        return None

    async def get(self, tournament_id: int) -> Tournament:
        tournament = await self.load(tournament_id)
        if tournament is None:
            raise RefusalError(tr("That tournament is over."))
        return tournament

    async def all_open(self) -> list[Tournament]:
        return await self._found(tournaments.c.open_channel_id.is_not(None))

    async def open_in_guild(self, guild_id: int) -> list[Tournament]:
        is_open = tournaments.c.open_channel_id.is_not(None)
        return await self._found(tournaments.c.guild_id == guild_id, is_open)

    async def latest_in_channels(self, guild_id: int) -> list[Tournament]:
        """Return the latest tournament of each of a server's channels, newest first."""
        latest = sa.select(sa.func.max(tournaments.c.id)).filter_by(guild_id=guild_id)
        return await self._found(tournaments.c.id.in_(latest.group_by(tournaments.c.channel_id)))

    async def with_game(self, guild_id: int, game_id: int) -> list[Tournament]:
        """Return the tournament, if any, that has a game at that table or in that thread."""
        names_it = tournaments.c.details.contains(str(game_id))
        found = await self._found(tournaments.c.guild_id == guild_id, names_it)
        return [t for t in found if any(game_id in (p.table_id, p.thread_id) for _, p in t.games())]

    async def is_pruned_game(self, table_id: int | None) -> bool:
        """Whether that was a tournament's game, of which only the result is left."""
        played = sa.exists().where(results.c.table_id == table_id, results.c.tournament)
        kept = sa.exists().where(tables.c.id == table_id)
        return bool(await self._db.scalar(sa.select(played & ~kept)))

    async def season_table(self, night: Tournament, season: int) -> list[nights.SeasonLine]:
        return await nights.season_table(self._db, night, season)

    async def entered_by(self, user_id: int) -> list[int]:
        return await self._ids(sa.select(entrants.c.tournament_id).filter_by(user_id=user_id))

    async def tables_in(self, tournament: Tournament, thread_id: int) -> list[int]:
        query = sa.select(tables.c.id).filter_by(guild_id=tournament.guild_id, channel_id=thread_id)
        since = tables.c.closed_at.is_(None) | (tables.c.closed_at >= tournament.created_at)
        return await self._ids(query.where(since))

    async def require_room(self, tournament: Tournament) -> None:
        under_way = await self.open_in_guild(tournament.guild_id)
        if (tournament.channel_id, tournament.kind) in ((t.channel_id, t.kind) for t in under_way):
            raise _channel_taken()
        if len(under_way) >= MOST_IN_A_SERVER:
            raise RefusalError(
                tr(
                    "A server can hold {most} events at once. Finish one, or call one off.",
                    most=MOST_IN_A_SERVER,
                )
            )

    async def insert(self, tournament: Tournament) -> None:
        await self.require_room(tournament)
        async with self._db.transaction() as connection:
            added = await self._add(connection, tournament)
        if not added:
            raise _channel_taken()
        self._announce(tournament)

    async def _add(self, connection: AsyncConnection, tournament: Tournament) -> bool:
        fixed = {key: getattr(tournament, key) for key in ("id", "guild_id", "channel_id", "kind")}
        insert = self._db.insert(tournaments).values(**fixed, **_row(tournament))
        added = (await connection.execute(insert.on_conflict_do_nothing())).rowcount
        if added:
            await self._request_work(connection, tournament)
        return bool(added)

    async def change(
        self, tournament_id: int, change: Callable[[Tournament], Tournament]
    ) -> Tournament:
        """Store `change(tournament)`. It is worked out afresh if another change lands first."""
        while True:
            before = await self.get(tournament_id)
            if stored := await self.swap(before, change(before)):
                return stored

    async def cancel(self, tournament_id: int, because: CancelledBecause) -> Tournament:
        return await self.change(tournament_id, lambda t: entries.cancel(t, because, self._now()))

    async def swap(self, before: Tournament, after: Tournament) -> Tournament | None:
        """Store `after` if `before` still stands. Its end brings its titles, and the next night."""
        if after == before:
            return before
        after, following = replace(after, version=before.version + 1), None
        if before.is_open and (start := schedule.next_start(after)):
            following = schedule.next_night(after, start, await self.new_id())
        # An old one is shown again only for a new result, since a deleted message would reappear.
        is_news = before.is_open or after.voids != before.voids
        update = sa.update(tournaments).filter_by(id=after.id, version=before.version)
        async with self._db.transaction() as connection:
            if not (await connection.execute(update.values(_row(after)))).rowcount:
                return None
            if after.user_ids != before.user_ids:
                rows = [{"tournament_id": after.id, "user_id": each} for each in after.user_ids]
                await _replace_rows(connection, entrants, after.id, rows)
            if is_news and not after.is_open:
                await _replace_rows(connection, titles, after.id, _titles(after))
                await _replace_rows(connection, night_scores, after.id, nights.score_rows(after))
            if is_news:
                await self._request_work(connection, after)
            if following:
                await self._add(connection, following)
        for each in filter(None, (after, following)) if is_news else ():
            self._announce(each)
        return after

    async def _request_work(self, connection: AsyncConnection, tournament: Tournament) -> None:
        """Ask for the director's next step, and for its messages to be updated."""
        now, this = self._now(), sa.update(tournaments).filter_by(id=tournament.id)
        await connection.execute(self._jobs.requesting(Job(ADVANCE, tournament.id), now))
        await connection.execute(this.values(publish_at=now + PUBLISH_BACKSTOP))

    def _announce(self, tournament: Tournament) -> None:
        self._jobs.requested.emit(self._now())
        self.changed.emit(tournament)

    async def redraw(self, tournament: Tournament) -> None:
        """Have its standings shown afresh. Call this only before its publisher exists."""
        if stored := await self.load_with_posts(tournament.id):
            posts = stored[1].with_post(TABLE, amendments.redraw(stored[1][TABLE]))
            await self.save_posts(tournament, posts, level=True, retry_at=self._now())

    async def forget_posts_to(self, tournament_id: int, user_id: int) -> None:
        """The publisher does this for an open tournament, but never looks at a closed one again."""
        stored = await self.load_with_posts(tournament_id)
        if stored and not stored[0].is_open:
            tournament, posts = stored
            kept = posts.only_for({*tournament.user_ids} - {user_id})
            await self.save_posts(tournament, kept, level=False, retry_at=None)

    async def open_in(self, channel_id: int) -> list[Tournament]:
        return await self._found(tournaments.c.open_channel_id == channel_id)


def _channel_taken() -> RefusalError:
    return RefusalError(
        tr(
            "This channel already has an event of that kind: it can hold one tournament, one "
            "league and one weekly night. `/tournament standings` shows them, and "
            "`/tournament cancel` calls one off."
        )
    )


async def _replace_rows(
    connection: AsyncConnection, table: sa.Table, tournament_id: int, rows: list[dict[str, Any]]
) -> None:
    await connection.execute(sa.delete(table).filter_by(tournament_id=tournament_id))
    if rows:
        await connection.execute(sa.insert(table), rows)


def _read_row(row: sa.Row[Any]) -> tuple[Tournament, MessageStates]:
    try:
        return _JSON.validate_json(row.details), read_posts(row.posts)
    except ValidationError:  # Its message can quote names and tokens.
        log.warning("tournament %d: is damaged, or from a newer Birdtable", row.id)
        raise UnreadableTournamentError(row.id) from None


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
        "channel_id": tournament.channel_id,
        "game": tournament.game,
        "name": tournament.name,
        "won_at": tournament.closed_at,
    }
    winners = (tournament.entrants[each].seat.user_id for each in champions(tournament))
    return [{**shared, "user_id": user_id} for user_id in winners if user_id]
