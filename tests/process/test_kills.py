import asyncio

import psutil
import pytest

from benchmarks.soak import soak
from tests.harness.loopback.balancer import free_port
from tests.harness.loopback.midlife import compile_search, until_warm
from tests.harness.loopback.process import until
from tests.process.rig import eventually, metric

pytestmark = pytest.mark.long


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


async def catch_in_mid_thought(rig, party):
    """A bot whose worker is frozen with a hard computer's move to find."""
    port = free_port()
    compile_search()
    bot = await rig.start(BIRDTABLE_HTTP_PORT=port)

    async def thinking(jobs):
        assert bot.thinkers()
        assert await metric(port, 'worker_jobs{pool="thinking"}') == jobs

    await until_warm(bot)
    (worker,) = bot.thinkers()
    worker.suspend()
    await party.open_game(computers=1, level="hard")
    playing = asyncio.create_task(party.play())
    await eventually(lambda: thinking(1))
    playing.cancel()
    return bot, worker


async def test_a_kill_in_mid_thought_leaves_no_orphan_and_the_game_goes_on(rig):
    party = rig.party(1)
    bot, worker = await catch_in_mid_thought(rig, party)
    children, before = bot.children(), await rig.stored(party)
    await bot.kill()
    worker.resume()
    await until(lambda: all(map(has_ended, children)), "the workers to follow")
    assert (await rig.stored(party)).step == before.step

    await rig.start()
    await party.wait_for(lambda: party.game.turn > before.turns + 1)
    await party.play(turns=1)
    after = await rig.stored(party)
    assert after.match.moves[: len(before.match.moves)] == before.match.moves
    assert after.turns >= before.turns + 2


async def test_a_killed_worker_costs_nothing(rig):
    party = rig.party(1)
    bot, worker = await catch_in_mid_thought(rig, party)
    before = await rig.stored(party)
    rig.expected_errors.append("a thinking worker died")
    worker.kill()
    await party.wait_for(lambda: party.game.turn > before.turns + 1)
    await party.play(turns=1)
    (replacement,) = bot.thinkers()
    assert replacement.pid != worker.pid
    assert "a thinking worker died" in bot.log


async def test_a_short_soak(tmp_path):
    found = await soak(tmp_path, kills=3, tables=8, parallel=2, workers_every=3)
    assert found.faults == []
    assert (found.kills, found.with_workers) == (3, 1)
    assert found.moves >= 3
