"""Every kind of table and event at once, from a seed. TEST_SEEDS and TEST_STEPS make it longer."""

import os

import pytest

from bot.tables import presence, votes
from tests.harness import simulator
from tests.harness.invariants import Invariants
from tests.harness.mischief import Mischief

SEEDS = int(os.environ.get("TEST_SEEDS", "4"))
STEPS = int(os.environ.get("TEST_STEPS", "150"))


async def play_out(mischief, table):
    """Everyone comes back, and the game is played to its end."""
    tables = mischief.club.services.tables
    with simulator.as_bot(mischief.club.env):
        for seat in table.seats:
            if seat.user_id and seat.presence != "left":
                for rule in (presence.come_back, votes.resume):
                    await tables.change(
                        table.id, lambda t, now, rule=rule, seat=seat: rule(t, seat.user_id, now)
                    )
    await mischief.club.env.settle()
    table = await tables.get(table.id)
    while table.is_open:
        before, table = table, await mischief.move(table)
        assert table.version > before.version
    assert table.status == "finished"


@pytest.mark.parametrize("seed", range(SEEDS))
@pytest.mark.long
async def test_results_agree_names_stay_forgotten_and_every_table_can_end(club, seed):
    mischief = Mischief(club, seed)
    invariants = Invariants(mischief)
    with mischief.staged():
        for step in range(1, STEPS + 1):
            await mischief.step()
            if step % 25 == 0:
                await mischief.calm()
                await invariants.open_tables_are_shown_as_they_stand()
            await invariants.hold()
        await mischief.calm()
        for _ in range(5):  # A league's rounds wait for their dates.
            while games := [table for table in await mischief.open_tables() if table.match]:
                await play_out(mischief, games[0])
                await invariants.hold()
            events = await club.services.tournaments.all_open()
            if not (playing := [each for each in events if each.status != "sign_up"]):
                break
            assert all(each.league for each in playing), playing
            due_at = min(each.league.next_round_at for each in playing)
            await club.wait(max(0, due_at - club.services.now()))
    assert not playing
    assert invariants.met["final boards"], invariants.met
