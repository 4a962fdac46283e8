"""The real process, when its database goes silent, loses a reply or fills its disk."""

import asyncio
import sys

import psutil
import pytest

from tests.harness.loopback.balancer import free_port
from tests.harness.relay import relayed
from tests.process.rig import eventually, fetch

pytestmark = pytest.mark.long


async def press_a_move(party):
    while (tap := party.press_next()).control.action != "move":
        await party.answer_to(tap.interaction)
    return tap


async def test_a_lost_reply_and_then_silence(postgres, rig):
    rig.database, party, port = postgres, rig.party(), free_port()
    async with relayed(postgres) as relay:
        bot = await rig.start(BIRDTABLE_DATABASE=relay.url, BIRDTABLE_HTTP_PORT=port)
        await party.open_game("astrobirdz")
        await party.play(turns=2)
        await rig.caught_up(party)
        before = await rig.stored(party)

        relay.lose_reply_to = b'"moves":['
        answer = await party.answer_to((await press_a_move(party)).interaction)
        assert "check your hand" in answer.json["content"]
        assert (await rig.stored(party)).step > before.step
        await rig.caught_up(party)
        assert await fetch(port, "/healthz") == (200, "ok\n")

        relay.flowing.clear()
        answer, health = await asyncio.gather(
            party.answer_to(party.press_next().interaction), fetch(port, "/healthz")
        )
        assert "nothing changed" in answer.json["content"]
        assert health == (503, "the database is failing\n")
        assert await bot.stop() == 0
        assert bot.lines[-1].endswith("stopped")


@pytest.mark.skipif(sys.platform != "linux", reason="limits another process's file size")
async def test_health_follows_a_full_disk(rig):
    port = free_port()
    process = psutil.Process((await rig.start(BIRDTABLE_HTTP_PORT=port)).pid)

    async def health_is(status):
        assert (await fetch(port, "/healthz"))[0] == status

    await health_is(200)
    usual = process.rlimit(psutil.RLIMIT_FSIZE)
    # Room for a small write, as a disk that has just refused a move may have.
    room = (rig.folder / "birdtable.db-wal").stat().st_size + 20_000
    process.rlimit(psutil.RLIMIT_FSIZE, (room, usual[1]))
    await health_is(503)
    await health_is(503)
    process.rlimit(psutil.RLIMIT_FSIZE, usual)
    await eventually(lambda: health_is(200))
