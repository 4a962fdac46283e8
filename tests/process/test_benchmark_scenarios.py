"""Each scenario of the load benchmark runs, at a size that says nothing of speed."""

import asyncio
import sys
import time
from collections import Counter
from dataclasses import replace
from types import SimpleNamespace
from unittest.mock import patch

import pytest
import sqlalchemy as sa

from benchmarks.load.__main__ import _arguments, _plans
from benchmarks.load.plan import Phase, Plan
from benchmarks.load.report import report
from benchmarks.load.run import run
from benchmarks.load.seeding import Seeder
from benchmarks.load.traffic import Tally, keep_playing
from bot.storage import schema
from bot.storage.opening import connect, open_database
from tests.harness.loopback import kinds, reading
from tests.harness.loopback.midlife import store_daily_deals
from tests.harness.loopback.model import EPHEMERAL
from tests.harness.loopback.panel_parties import gather
from tests.harness.loopback.process import until
from tests.harness.loopback.results_audit import wrong_results

pytestmark = pytest.mark.long


@pytest.fixture
def planned(monkeypatch):
    def plan_for(command):
        monkeypatch.setattr(sys, "argv", ["load", *command.split(), "--ramp", "0", "--turn", "1"])
        (plan,) = _plans(_arguments())
        return replace(plan, grace=200)  # so that turns are played however late

    return plan_for


async def test_an_overload_is_half_as_much_again_and_then_the_usual_rate(planned):
    outcome = await run(planned("overload --tables 2 --seconds 3"))
    assert [tally.whole.offered for tally in outcome.real.tallies] == [0, 9, 6, 6]
    assert outcome.faults == []
    assert "one and a half times the load" in "\n".join(report(outcome))


async def test_every_kind_in_a_mixed_crowd_plays_and_is_reported(planned):
    outcome = await run(planned("mixed --tables 8 --seconds 2"))
    tally, lines = outcome.real.tallies[-1], list(report(outcome))
    assert outcome.faults == []
    for kind in kinds.MIXED:
        assert len(tally.by_kind[kind].turns) == 2
        assert any(line.startswith(f"  {kind.name}, {kind.share}%") for line in lines)


def test_a_large_crowd_has_the_stated_shares():
    assert Counter(kinds.mixed(1000)) == {kind: 10 * kind.share for kind in kinds.MIXED}


async def test_two_processes_are_both_measured(planned, postgres):
    outcome = await run(planned(f"--tables 8 --seconds 1 --processes 2 --database {postgres}"))
    tally = outcome.real.tallies[-1]
    assert outcome.faults == []
    assert [usage.memory > 0 for usage in tally.usages] == [True, True]
    assert tally.postgres is not None
    assert "shard 1's process" in "\n".join(report(outcome))


async def test_only_turns_due_after_a_refused_lobby_are_excused(rig):
    plan = Plan(1, 2, (Phase("measured", 100, 0.01),), False, 0, 0, 1, None)
    (party,) = await Seeder(rig.world, plan).seed(rig.database)
    party.game.turn, now = reading.GAME_OVER, time.monotonic()
    tally, refusal = Tally(plan.phases[0], now), {"content": "Too busy.", "flags": EPHEMERAL}

    def refuse(guild_id, event, data):
        answer = {"type": 4, "data": refusal}
        rig.discord.routes.call(
            "POST", ["interactions", "1", data["token"], "callback"], answer, {}
        )

    rig.world.gateway.dispatch = refuse
    turns = [(tally, now - 2), (tally, now - 1), (tally, now + 1000), (tally, now + 3000)]
    playing = asyncio.create_task(keep_playing(party, plan, [tally], turns))
    await until(lambda: party.refusals, "a refusal")
    with patch("benchmarks.load.traffic.time", SimpleNamespace(monotonic=lambda: now + 4000)):
        playing.cancel()
        await asyncio.wait([playing])
    whole = tally.whole
    assert (whole.offered, whole.missed, whole.gameless) == (4, 2, 2)
    assert whole.refused_lobbies == len(party.refusals)


async def test_the_audit_finds_a_result_that_is_missing_or_counted_twice(rig):
    async with open_database(rig.database) as database:
        await store_daily_deals(database)
    chosen = (kind for kind in kinds.MIXED if kind.name in ("Astrobirdz", "guest", "daily deal"))
    crowd = [kind._replace(games=("astrobirdz",), people=2) for kind in chosen]
    parties = [gather(rig.world, kind, rig.world.add_guild()) for kind in crowd]
    rig.discord.limits.token.seconds = 0.001  # they take many turns a second
    bot = await rig.start()
    for party in parties:
        await party.be_seated()
        await party.play()
    await rig.caught_up(*parties)
    await bot.stop()
    await rig.check_moves(*parties)
    assert await wrong_results(rig.database) == []

    async with connect(rig.database) as database:
        guests = schema.results.c.table_id == parties[1].game.table_id
        await database.write(sa.delete(schema.results).where(guests))
        await database.write(sa.update(schema.ratings).values(games=2))
        await database.write(sa.update(schema.daily_attempts).values(outcome=0))
    wrong = " ".join(await wrong_results(rig.database))
    assert "its results by seat are []" in wrong
    assert "counts 2 games, of 1 played" in wrong
    assert "its daily results are []" in wrong
