"""Holding the database against what the players did, and against what they now see."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import sqlalchemy as sa

from bot.publishing.posts import TABLE, MessageState, MessageStates, panel
from bot.startup.services import POLICIES
from bot.storage.opening import connect
from bot.storage.schema import tables
from bot.tables import clock, rows
from bot.tables.model import Table
from tests.harness.loopback import reading
from tests.harness.loopback.model import Message
from tests.harness.loopback.party import Game, Party
from tests.harness.loopback.payloads import Json


async def _stored(address: str, table_ids: Sequence[int]) -> dict[int, tuple[Table, MessageStates]]:
    found: dict[int, tuple[Table, MessageStates]] = {}
    async with connect(address) as database:
        for first in range(0, len(table_ids), 500):
            query = sa.select(tables).where(tables.c.id.in_(table_ids[first : first + 500]))
            found |= {row.id: rows.read_row(row, POLICIES) for row in await database.read(query)}
    return found


async def stored_tables(address: str, table_ids: Sequence[int]) -> dict[int, Table]:
    return {table.id: table for table, _ in (await _stored(address, table_ids)).values()}


async def wrong_moves(address: str, parties: Sequence[Party]) -> list[str]:
    """In people's seats. For games with no take-backs, and any restore between turns."""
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
        if before.state.to_act in table.people:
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
    if game.over and table.is_open:
        yield "its end was shown, and lost"


async def stale_messages(
    address: str, parties: Sequence[Party], unaided: bool = False
) -> list[str]:
    behind = await parties_behind(address, parties, unaided)
    return [
        f"table {party.game.table_id} ({party.kind.name}): {fault}"
        for party, faults in behind.items()
        for fault in faults
    ]


async def parties_behind(
    address: str, parties: Sequence[Party], unaided: bool = False
) -> dict[Party, list[str]]:
    """`unaided` asks only what the bot can do with no tap, if a kill has cost it a token."""
    playing = [party for party in parties if party.games]
    stored = await _stored(address, [party.game.table_id for party in playing])
    behind = {}
    for party in playing:
        table, posts = stored.get(party.game.table_id, (None, MessageStates()))
        if table is None:
            faults = ["it is shown, but was not found stored"]
        elif table.match is None:
            faults = []
        elif clock.computer_to_act(table):
            faults = ["a computer has yet to take its turn"]
        elif unaided and not table.venue.bot_can_post:
            faults = list(_stale_by_token(party, table, posts))
        else:
            faults = list(_stale_as_seen(party, table))
        if faults:
            behind[party] = faults
    return behind


def _stale_as_seen(party: Party, table: Table) -> Iterator[str]:
    if table.venue.is_shared:
        public = party.game.table and party.world.messages.get(party.game.table.id)
        yield from _stale_turn("table", public, table)
    elif not table.is_open and not party.game.over:
        yield "its end has not been shown"
    yield from _stale_buttons(party.choices, table)


def _stale_by_token(party: Party, table: Table, posts: MessageStates) -> Iterator[str]:
    """The messages whose tokens were stored."""

    def held(post: MessageState) -> Message | None:
        return party.world.messages.get(post.message_id or 0) if post.token else None

    if public := held(posts[TABLE]):
        yield from _stale_turn("table", public, table)
    for seat in table.people:
        hand = held(posts[panel(table.seats[seat].user_id or 0)])
        if hand and seat == table.waiting_for:
            yield from _stale_buttons(reading.turn_buttons(hand), table)
        elif hand and not table.is_open:
            yield from _stale_turn("hand", hand, table)


def _stale_turn(name: str, message: Message | None, table: Table) -> Iterator[str]:
    turn = table.turns + 1 if table.is_open else reading.GAME_OVER
    if (shown := reading.turn_shown(message) if message else None) != turn:
        yield f"the {name} shows turn {shown}, not {turn}"


def _stale_buttons(buttons: list[Json], table: Table) -> Iterator[str]:
    steps = {reading.control(button).step for button in buttons}
    if table.waiting_for is not None and steps != {table.step}:
        yield f"the hand to act has buttons for steps {sorted(steps)}, not {table.step}"
