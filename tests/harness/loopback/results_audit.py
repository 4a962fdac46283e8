"""Holding the stored results against the stored games: each game is counted exactly once."""

from collections import Counter, defaultdict
from collections.abc import Iterator

import sqlalchemy as sa

from bot.daily.attempts import Outcome
from bot.startup.services import POLICIES
from bot.storage import schema
from bot.storage.opening import connect
from bot.tables import rows
from bot.tables.model import Table
from games.daily import PLAYER


async def wrong_results(address: str) -> list[str]:
    """For a database at rest, in which every game that ended was played to its end."""
    async with connect(address) as database:
        ended = sa.select(schema.tables).where(schema.tables.c.status == "finished")
        finished = {row.id: rows.read_row(row, POLICIES)[0] for row in await database.read(ended)}
        results = await database.read(sa.select(schema.results))
        attempts = await database.read(sa.select(schema.daily_attempts))
        ratings = await database.read(sa.select(schema.ratings))
    places, outcomes = defaultdict(list), defaultdict(list)
    for row in results:
        places[row.table_id].append((row.seat, row.place))
    for row in attempts:
        if row.outcome != Outcome.UNFINISHED:
            outcomes[row.table_id].append(Outcome(row.outcome))
    faults = [
        f"table {table_id}: {fault}"
        for table_id in sorted({*finished, *places, *outcomes})
        for fault in _wrong_result(finished.get(table_id), places[table_id], outcomes[table_id])
    ]
    played = Counter(
        (table.guild_id, table.game, user_id)
        for table in finished.values()
        for user_id in (table.user_ids if table.rated else ())
    )
    counted = {(row.guild_id, row.game, row.user_id): row.games for row in ratings}
    for key in {*played, *counted}:
        if played[key] != counted.get(key, 0):
            faults.append(f"a rating counts {counted.get(key, 0)} games, of {played[key]} played")
    return faults


def _wrong_result(
    table: Table | None, places: list[tuple[int, int]], outcomes: list[Outcome]
) -> Iterator[str]:
    if table is None:
        yield "it has a result, and is not finished"
        return
    stored = sorted((seat, place == 0) for seat, place in places)
    if stored != [(seat, seat in table.result.winners) for seat in range(len(table.seats))]:
        yield f"seats {table.result.winners} won, and its results by seat are {sorted(places)}"
    outcome = Outcome.WON if table.result.winners == (PLAYER,) else Outcome.LOST
    if outcomes != ([outcome] if table.policy.kind == "daily" else []):
        yield f"its daily results are {[each.name for each in outcomes]}"
