"""The real process, behind a real PgBouncer."""

import pytest

from bot.startup.doctor import examine
from tests.harness.servers import pgbouncer

pytestmark = pytest.mark.long


async def test_run_and_doctor_refuse_a_transaction_pooler_before_any_migration(postgres, rig):
    with pgbouncer(postgres, "transaction") as rig.database:
        code, (refusal,) = await rig.birdtable("run")
        assert code == 1
        assert "direct URL" in refusal
        code, lines = await rig.birdtable("doctor")
        assert code == 1
        assert f"PROBLEM  database: {refusal}" in lines
    assert "empty" in await examine(postgres)


async def test_a_game_is_played_through_a_session_pooler(postgres, rig):
    party = rig.party()
    with pgbouncer(postgres, "session") as url:
        rig.database = f"{url}?channel_binding=prefer&connect_timeout=10"
        bot = await rig.start()
        await party.open_game()
        await party.play(turns=3)
        await rig.caught_up(party)
        _, lines = await rig.birdtable("doctor")
        assert any(line.startswith("ok       database") for line in lines), lines
        assert await bot.stop() == 0
