"""`birdtable usage`: how much was played in each week, counted from the games still stored."""

from collections import Counter, defaultdict
from collections.abc import AsyncIterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, timedelta
from typing import NamedTuple

import orjson
import sqlalchemy as sa

from bot.errors import SetupError
from bot.pasted import is_file
from bot.settings import Settings
from bot.storage.database import Database
from bot.storage.opening import connect, revision
from bot.storage.schema import REVISIONS, seats, tables
from bot.tables.store import opened_at
from bot.times import DAY
from games.registry import GAMES

_BATCH = 1000
_HEADINGS = ("week of", "game", "servers", "players", "begun", "finished", "abandoned")
_ALL = "all"


class _Game(NamedTuple):
    week: date
    name: str
    guild_id: int | None
    user_ids: list[int]
    status: str


@dataclass
class _Tally:
    servers: set[int | None] = field(default_factory=set)
    players: set[int] = field(default_factory=set)
    statuses: Counter[str] = field(default_factory=Counter)

    def add(self, game: _Game) -> None:
        self.servers.add(game.guild_id)
        self.players.update(game.user_ids)
        self.statuses[game.status] += 1

    def figures(self) -> tuple[int, ...]:
        games = (self.statuses.total(), self.statuses["finished"], self.statuses["closed"])
        return len(self.servers - {None}), len(self.players), *games


async def report(settings: Settings, now: float) -> str:
    if not settings.uses_postgres and not is_file(settings.database):
        raise SetupError(f"There is no database at {settings.database}: check BIRDTABLE_DATABASE.")
    # Games from before this have been pruned, so an earlier week would be counted short.
    first_whole = _week_of(now - settings.keep_games_days * DAY) + timedelta(weeks=1)
    first = min(first_whole, _week_of(now))
    tallies: dict[tuple[date, str], _Tally] = defaultdict(_Tally)
    async with connect(settings.database) as database:
        if await revision(database) != REVISIONS[-1]:
            raise SetupError("Start the bot once, so that it sets up or upgrades the database.")
        async for game in _dealt_games(database):
            for name in (game.name, _ALL) if game.week >= first else ():
                tallies[game.week, name].add(game)
    if not tallies:
        return f"No game has begun since {first}."
    week, lines = min(week for week, _ in tallies), [_line(*_HEADINGS)]
    while week <= _week_of(now):
        names = [game.name for game in GAMES.values() if (week, game.name) in tallies]
        lines += (_line(str(week), name, *tallies[week, name].figures()) for name in (*names, _ALL))
        week += timedelta(weeks=1)
    return "\n".join(lines)


def _line(week: str, game: str, *figures: object) -> str:
    return f"{week:10}  {game:10}" + "".join(f"{each:>11}" for each in figures)


def _week_of(moment: float) -> date:
    day = datetime.fromtimestamp(moment, UTC).date()
    return day - timedelta(days=day.weekday())


async def _dealt_games(database: Database) -> AsyncIterator[_Game]:
    dealt = sa.select(*tables.c["id", "guild_id", "status", "details"]).order_by(tables.c.id)
    dealt, after = dealt.where(tables.c.record.is_not(None)).limit(_BATCH), 0
    while rows := await database.read(dealt.where(tables.c.id > after)):
        seated = sa.select(seats.c.table_id, seats.c.user_id).where(seats.c.seated)
        these, after = seats.c.table_id.between(rows[0].id, rows[-1].id), rows[-1].id
        people = defaultdict(list)
        for table_id, user_id in await database.read(seated.where(these)):
            people[table_id].append(user_id)
        for row in rows:
            with suppress(
                ValueError, KeyError, TypeError
            ):  # `birdtable doctor` lists damaged rows.
                name = GAMES[orjson.loads(row.details)["game"]].name
                yield _Game(
                    _week_of(opened_at(row.id)), name, row.guild_id, people[row.id], row.status
                )
