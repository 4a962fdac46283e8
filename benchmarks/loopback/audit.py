"""Holding the database against what the players did, and against what they now see."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import sqlalchemy as sa

from benchmarks.loopback import reading
from benchmarks.loopback.party import Game, Party
from bot.storage import rows
from bot.storage.opening import connect
from bot.storage.schema import tables
from bot.tables.model import Table
from games.registry import GAMES


async def stored_tables(address: str, table_ids: Sequence[int]) -> dict[int, Table]:
    found: dict[int, Table] = {}
    async with connect(address) as database:
        for first in range(0, len(table_ids), 500):
            query = sa.select(tables).where(tables.c.id.in_(table_ids[first : first + 500]))
            found |= {row.id: rows.read_row(row, GAMES)[0] for row in await database.read(query)}
    return found


async def wrong_moves(address: str, parties: Sequence[Party]) -> list[str]:
    """For games among people alone, with no take-backs, and any restore between turns."""
    games = [game for party in parties for game in party.games]
    stored = await stored_tables(address, [game.table_id for game in games])
    return [
        f"table {game.table_id}: {fault}"
        for game in games
        for fault in _wrong_moves(game, stored.get(game.table_id))
    ]


def _wrong_moves(game: Game, table: Table | None) -> Iterator[str]:
    if table is None:
        yield "it was shown, but is not stored"
        return
    match = table.match
    positions = zip(match.positions(), match.moves, strict=False) if match else ()
    made, step = set(), -1
    for before, move in positions:
        since_restore = table.restored and before.state.turns >= table.restored.turn
        then = replace(table, match=before, restored=table.restored if since_restore else None)
        step = max(step + 1, then.first_step)
        made.add((step, before.legal.index(move)))
    tapped = {(tap.control.step, tap.control.place) for tap in game.moves}
    accepted = [(tap.control.step, tap.control.place) for tap in game.moves if tap.accepted]
    for step, _ in sorted(set(accepted) - made):
        yield f"move {step} was acknowledged, and lost"
    for step, _ in sorted(made - tapped):
        if step >= game.moves_before:
            yield f"move {step} is stored, but nobody made it"
    if len(accepted) != len({step for step, _ in accepted}):
        yield "one move was accepted twice"


async def stale_messages(address: str, parties: Sequence[Party]) -> list[str]:
    playing = [party for party in parties if party.games]
    stored = await stored_tables(address, [party.game.table_id for party in playing])
    return [
        f"table {party.game.table_id}: {fault}"
        for party in playing
        for fault in _stale_messages(party, stored.get(party.game.table_id))
    ]


def _stale_messages(party: Party, table: Table | None) -> Iterator[str]:
    if table is None:
        yield "it is shown, but was not found stored"
    if table is None or table.match is None:
        return
    game, turn = party.game, table.turns + 1 if table.is_open else reading.GAME_OVER
    public = game.table and party.world.messages.get(game.table.id)
    shown = reading.turn_shown(public) if public else None
    if party.channel_id not in party.world.dm_reader and shown != turn:
        yield f"the table shows turn {shown}, not {turn}"
    steps = {reading.control(button).step for button in party.choices}
    if table.waiting_for is not None and steps != {table.step}:
        yield f"the hand to act has buttons for steps {sorted(steps)}, not {table.step}"
