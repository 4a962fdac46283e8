import time
from collections import Counter
from dataclasses import replace

import pytest
import sqlalchemy as sa

from bot.storage.notes import read_note
from bot.storage.opening import connect
from bot.storage.schema import tables
from bot.tables import rows
from tests.harness.loopback import reading
from tests.harness.loopback.balancer import free_port
from tests.process.rig import eventually, metric

pytestmark = pytest.mark.long


async def start_shard(rig, shard, port):
    return await rig.start(
        BIRDTABLE_SHARD_COUNT=2, BIRDTABLE_SHARDS=shard, BIRDTABLE_HTTP_PORT=port
    )


async def seat_a_computer(rig, party):
    await party.wait_for(lambda: party.game.table)  # A slow lobby comes in words first.
    host, lobby = party.people[0], party.game.table
    ask = rig.world.press(host, lobby, reading.labelled(lobby, "Add computer"))
    levels = await ask.answer
    await party.answer_to(rig.world.press(host, levels, reading.labelled(levels, "Medium")))


async def run_the_clock_out(rig, table):
    """In the database, where both processes will find it."""
    now = time.time()
    late = table.with_clock(deadline=now, set_at=now, reminded=True)
    late = replace(late, version=table.version + 1)
    async with connect(rig.database) as database:
        update = sa.update(tables).where(tables.c.id == table.id, tables.c.version == table.version)
        assert await database.write(update.values(rows.table_row(late))) == 1


@pytest.fixture
def party(postgres, rig):
    """In a server on shard 1, so that its presses in DMs go to the other process."""
    rig.database = postgres
    rig.world.add_guild()
    party = rig.party()
    assert (rig.world.guild_of[party.channel_id] >> 22) % 2 == 1
    return party


async def test_two_shards_share_a_game_and_survive_each_other(party, rig):
    ports = [free_port(), free_port()]
    bots, identified = [], []
    for shard in (0, 1):
        bots.append(await start_shard(rig, shard, ports[shard]))
        async with connect(rig.database) as database:
            identified.append(float(await read_note(database, "identified")))
    assert identified[1] - identified[0] > 5, "they took turns to connect"
    await party.open_lobby("cubirds")
    await seat_a_computer(rig, party)
    await party.fill_lobby()
    await party.play(turns=4)
    await rig.caught_up(party)
    assert "opened for cubirds" in bots[1].log
    assert await metric(ports[0], "answer_seconds_count") >= len(party.game.moves) > 0

    before = await rig.stored(party)
    await run_the_clock_out(rig, before)
    await party.wait_for(lambda: party.game.step > before.step)
    await rig.caught_up(party)
    after = await rig.stored(party)
    assert after.clock.missed == (before.turns, before.to_act)
    assert sum(seat.misses for seat in after.seats) == 1
    # Each turn so far, whether a person's, the computer's or the deadline's, was stored once.
    assert sum([await metric(port, "turns_total") for port in ports]) == after.turns
    calls = Counter(
        (message.reader, reading.turn_shown(message))
        for message in rig.world.messages.values()
        if message.reader and reading.turn_buttons(message)
    )
    assert list(calls.values()) == [1]

    # The server's own process is not needed for play by DM, nor for showing the table.
    await bots[1].kill()
    await party.play(turns=3)
    await rig.caught_up(party)
    await start_shard(rig, 1, ports[1])

    # The other dies with a move stored but not yet answered.
    while (tap := party.press_next()).control.action != "move":
        await party.answer_to(tap.interaction)
    rig.discord.inject("hang", f"/interactions/{tap.interaction.id}/")
    await eventually(lambda: has_moved(rig, party, tap))
    await bots[0].kill()
    await start_shard(rig, 0, ports[0])
    await rig.caught_up(party)

    await party.play()
    await rig.caught_up(party)
    await rig.check_record(party)


async def has_moved(rig, party, tap):
    assert (await rig.stored(party)).step > tap.control.step


async def test_play_goes_on_after_postgres_drops_every_connection(party, rig):
    bot = await rig.start()
    await party.open_game("astrobirdz")
    await party.play(turns=2)
    async with connect(rig.database) as database:
        others = "datname = current_database() AND pid <> pg_backend_pid()"
        await database.read(
            sa.text(f"SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE {others}")
        )
    await party.play(turns=4)
    await rig.caught_up(party)
    await rig.check_moves(party)
    assert "reconnected to PostgreSQL" in bot.log
