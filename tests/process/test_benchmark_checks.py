"""The benchmarks keep to loopback, measure what they say, and have checks that can fail."""

from types import SimpleNamespace
from unittest.mock import patch

import pytest

from benchmarks.load.meter import meter
from benchmarks.load.plan import Phase, Plan
from benchmarks.load.report import report
from benchmarks.load.run import run
from benchmarks.load.seeding import Seeder
from benchmarks.load.traffic import Tally
from tests.harness.loopback import audit
from tests.harness.loopback.confinement import refuse_other_hosts
from tests.harness.loopback.sent import Sent

pytestmark = pytest.mark.long


def test_only_loopback_gets_past_the_hook():
    """The hook is called by hand: no socket is made."""
    refuse_other_hosts("socket.connect", (None, ("127.0.0.1", 80)))
    with pytest.raises(PermissionError):
        refuse_other_hosts("socket.connect", (None, ("elsewhere.invalid", 443)))
    with pytest.raises(PermissionError):
        refuse_other_hosts("socket.getaddrinfo", ("elsewhere.invalid", 443, 0, 0, 0))


async def test_the_launcher_takes_no_token_that_could_be_real(rig):
    refused = await rig.birdtable("run", DISCORD_TOKEN="could.be.real")
    assert refused == (1, ["A loopback run takes only a made-up DISCORD_TOKEN."])
    (rig.folder / ".env").write_text("DISCORD_TOKEN=could.be.real")
    refused = await rig.birdtable("run", DISCORD_TOKEN=None)
    assert refused == (1, ["A loopback run takes only a .env with a made-up token."])


def small_plan(stored=0):
    return Plan(4, 3, (Phase("measured", 2, 1),), True, stored, 0, 2, None, grace=200)


async def test_the_audit_finds_lost_moves_invented_moves_and_stale_messages(rig):
    parties = await Seeder(rig.world, small_plan()).seed(rig.database)
    assert await audit.wrong_moves(rig.database, parties) == []
    assert await audit.stale_messages(rig.database, parties) == []

    lost, invented = sorted(parties, key=lambda party: party.game.moves_before)[-2:]
    tap = lost.press_next()
    tap.interaction.answered_with(tap.interaction.pressed)
    lost.game.moves[:] = [tap]
    invented.game.moves_before = 0
    rig.world.delete(lost.game.table)
    rig.world.delete(lost.game.hand)

    wrong = " ".join(await audit.wrong_moves(rig.database, parties))
    assert "acknowledged, and lost" in wrong
    assert "nobody made it" in wrong
    assert len(await audit.stale_messages(rig.database, parties)) == 2


async def test_the_load_benchmark_runs_and_reports():
    """The plan's grace lets turns be played however late, so no figure here is a speed."""
    outcome = await run(small_plan(stored=20))
    (tally,) = outcome.real.tallies
    assert tally.whole.offered == 8
    assert len({turn.game.table_id for turn in tally.whole.turns}) >= 4
    assert outcome.faults == []
    assert f"{len(tally.whole.turns)} done of 8 offered" in "\n".join(report(outcome))


async def test_a_phase_is_charged_the_counted_calls_made_during_it():
    discord, now = SimpleNamespace(counted_calls=7, routes=SimpleNamespace(sent=Sent(9))), 0
    tally = Tally(Phase("measured", 10, 1), 0)

    async def play_until(moment):
        nonlocal now
        discord.counted_calls += moment - now
        discord.routes.sent.follow_ups += 1
        now = moment

    clock = SimpleNamespace(monotonic=lambda: now, process_time=lambda: 0)
    with patch.multiple("benchmarks.load.meter", time=clock, sleep_until=play_until):
        await meter(discord, [], tally)
    assert tally.counted_calls == 10
    assert tally.sent == Sent(follow_ups=2)
