"""The yardstick itself: the loopback Discord enforces its rules, and the checks can fail."""

import aiohttp
import pytest

from benchmarks.load.plan import Phase, Plan
from benchmarks.load.report import report
from benchmarks.load.run import run
from benchmarks.load.seeding import Seeder
from benchmarks.loopback import audit
from benchmarks.loopback.confinement import TOKEN, refuse_other_hosts
from benchmarks.loopback.limits import Limits
from benchmarks.loopback.refusals import RefusedError


@pytest.fixture
async def call(rig):
    base, headers = f"http://127.0.0.1:{rig.discord.port}", {"Authorization": f"Bot {TOKEN}"}
    async with aiohttp.ClientSession(base, headers=headers) as session:

        async def call(method, path, **body):
            async with session.request(method, f"/api/v10{path}", json=body) as response:
                return response.status, await response.json(), response.headers

        yield call


async def test_an_interaction_is_answered_once_and_within_three_seconds(rig, call):
    party = rig.party()
    prompt, late = (
        rig.world.issue_token(party.people[0], party.channel_id, None, age) for age in (0, 3.1)
    )
    replies = [
        await call("POST", f"/interactions/{each.id}/{each.token}/callback?with_response=1", type=5)
        for each in (prompt, prompt, late)
    ]
    assert [body.get("code") for _, body, _ in replies] == [None, 40060, 10062]


async def test_a_token_edits_only_its_own_messages_for_fifteen_minutes(rig, call):
    party = rig.party()
    own, foreign = (rig.world.post(party.channel_id, {}, {}) for _ in range(2))
    fresh, old = (
        rig.world.issue_token(party.people[0], party.channel_id, own, age) for age in (840, 901)
    )
    for each in (fresh, old):
        each.acknowledged_at, each.original = each.sent_at, own
    _, follow_up, _ = await call("POST", f"/webhooks/1/{fresh.token}")
    edits = ((fresh, "@original"), (fresh, follow_up["id"]), (fresh, foreign.id), (old, own.id))
    replies = [await call("PATCH", f"/webhooks/1/{by.token}/messages/{m}") for by, m in edits]
    assert [body.get("code") for _, body, _ in replies] == [None, None, 10008, 50027]
    assert rig.discord.counted_calls == 0


async def test_a_channel_takes_five_calls_and_a_nonce_posts_once(rig, call):
    path = f"/channels/{rig.party().channel_id}/messages"
    replies = [await call("POST", path, nonce="same", enforce_nonce=True) for _ in range(6)]
    assert [status for status, _, _ in replies] == [200] * 5 + [429]
    assert [headers["X-RateLimit-Remaining"] for _, _, headers in replies] == list("432100")
    assert len(rig.world.messages) == 1


def test_the_fifty_first_call_of_a_second_is_refused():
    limits = Limits()
    for _ in range(50):
        limits.spend_global()
    with pytest.raises(RefusedError) as refused:
        limits.spend_global()
    assert refused.value.body["global"]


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
    return Plan(4, 3, (Phase("measured", 2, 1),), True, stored, 0, 2, None)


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
    outcome = await run(small_plan(stored=20))
    (tally,) = outcome.real.tallies
    assert tally.offered == 8
    assert tally.turns
    assert tally.counted_calls
    assert outcome.faults == []
    assert "of 8 offered" in "\n".join(report(outcome))
