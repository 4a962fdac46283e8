import asyncio
from collections import Counter
from math import inf

import pytest

from tests.harness.loopback import reading
from tests.harness.loopback.balancer import free_port
from tests.harness.loopback.process import until
from tests.process.rig import eventually, metric

pytestmark = pytest.mark.long


def hands_sent_twice(rig, party):
    """Turns for which a player has more than one hand with buttons."""
    hands = Counter(
        reading.turn_shown(message)
        for message in rig.world.messages.values()
        if message.reader in party.people and reading.turn_buttons(message)
    )
    return [turn for turn, count in hands.items() if count > 1]


async def test_games_go_on_through_429_503_and_dropped_connections(rig):
    """A table for each kind of fault, all at once, as each waits seconds for its retry."""
    parties = {kind: rig.party() for kind in ("429", "global-429", "503", "drop", "drop-reply")}
    await rig.start()

    async def play_through(kind, party):
        dms = "|".join(str(person.dm_channel_id) for person in party.people)
        deal = rig.discord.inject(kind, f"POST /channels/({dms})/messages", times=2)
        await party.open_game()
        await party.play(turns=2)
        assert deal.hits == 2

    await asyncio.gather(*(play_through(*each) for each in parties.items()))
    await rig.caught_up(*parties.values())
    await rig.check_moves(*parties.values())
    assert not [turn for party in parties.values() for turn in hands_sent_twice(rig, party)]


async def test_lost_answers_and_edits_are_made_good_and_leak_no_token(rig):
    unanswered, unshown = rig.party(), rig.party()
    bot = await rig.start()
    for party in (unanswered, unshown):
        await party.open_game("astrobirdz")
        await party.play(turns=2)
    await rig.caught_up(unanswered, unshown)

    moves = len((await rig.stored(unanswered)).match.moves)
    tap = unanswered.press_next()
    rig.discord.inject("drop", f"/interactions/{tap.interaction.id}/")
    starts = [i for i in rig.world.interactions.values() if i.original is unshown.game.table]
    edit = rig.discord.inject("drop", f"PATCH /webhooks/.*/{starts[-1].token}/")
    await unshown.play(turns=1)
    await until(lambda: "did not reach Discord" in bot.log, "the answer to fail")
    await rig.caught_up(unanswered, unshown)

    assert edit.hits == 1
    assert not tap.accepted
    assert len((await rig.stored(unanswered)).match.moves) == moves + 1


async def test_a_resumed_session_plays_missed_taps_once_and_repeated_ones_not_again(rig):
    party, gateway = rig.party(), rig.world.gateway
    await rig.start()
    await party.open_game("astrobirdz")
    await party.play(turns=3)
    await rig.caught_up(party)
    before = await rig.stored(party)

    gateway.cut(repeat_interactions=True)
    party.press_next()
    await until(lambda: gateway.resumes, "the bot to resume")
    await until(lambda: party.game.step > before.step, "the missed tap to be played")
    assert (await rig.stored(party)).match.moves[:-1] == before.match.moves

    await party.play()
    await rig.check_moves(party)
    assert gateway.identifies == 1
    assert not rig.discord.refusals[400, 40060]


async def test_one_stuck_channel_delays_no_other(rig):
    stuck, other = rig.party(), rig.party()
    await rig.start()
    await stuck.open_game("astrobirdz")
    for interaction in rig.world.interactions.values():
        interaction.expires_at = 0  # so that the table is edited through its channel
    jam = rig.discord.inject("hang", f"/channels/{stuck.channel_id}/", times=inf)
    await stuck.play(turns=1)
    await until(lambda: jam.hits, "the table's edit to hang")

    await other.open_game("astrobirdz")
    await other.play()
    await rig.caught_up(other)
    await stuck.play(turns=3)  # its own hands still come, by DM
    assert reading.turn_shown(stuck.game.table) == 1

    jam.lifted.set()
    await rig.caught_up(stuck)


async def test_short_of_calls_hands_queue_and_every_turn_is_told(rig):
    parties, port = [rig.party() for _ in range(4)], free_port()
    await rig.start(BIRDTABLE_REQUESTS_PER_SECOND=5, BIRDTABLE_HTTP_PORT=port)

    async def play(party):
        await party.open_game("astrobirdz")
        await party.play(turns=6)
        await rig.caught_up(party)

    async def queueing():
        assert await metric(port, "queued_calls") > 0

    await asyncio.gather(eventually(queueing), *map(play, parties))
    for party in parties:
        assert set(party.game.hand_times) >= set(range(1, 7))
        assert not any(seat.misses for seat in (await rig.stored(party)).seats)
    assert not any(call.route == "follow-up" for call in rig.discord.call_log)
    assert rig.discord.routes.lost_pictures == 0


async def test_a_hand_held_by_a_long_429_brings_a_ping_and_more_time(rig):
    party = rig.party()
    await rig.start()
    await party.open_game("astrobirdz")
    await party.play(turns=2)
    await rig.caught_up(party)
    dms = "|".join(str(person.dm_channel_id) for person in party.people)
    rig.discord.inject("429", f"POST /channels/({dms})/messages", retry_after=1337)
    await party.answer_to(party.press_next().interaction)
    while (table := await rig.stored(party)).waiting_for is not None and party.choices:
        await party.answer_to(party.press_next().interaction)  # they won the trick, and lead
    awaited = table.seats[table.to_act].user_id

    async def pinged_and_put_back():
        assert any(awaited in message.pinged for message in rig.world.messages.values())
        assert (await rig.stored(party)).clock.deadline >= table.touched_at + 180 + 9

    await eventually(pinged_and_put_back)


async def test_a_429_from_cloudflare_stops_all_sending(rig):
    party, other = rig.party(), rig.party()
    bot = await rig.start()
    await party.open_game("astrobirdz")
    await rig.caught_up(party)
    rig.discord.inject("cloudflare-429", "POST /interactions/", retry_after=3600)
    rig.world.command(party.people[0], party.channel_id, "hand")
    await until(lambda: "Cloudflare" in bot.log, "the block to be noticed")
    calls, before = len(rig.discord.call_log), await rig.stored(party)
    party.press_next()
    assert (
        await other.answer_to(rig.world.command(other.people[0], other.channel_id, "help")) is None
    )
    assert (len(rig.discord.call_log), await rig.stored(party)) == (calls, before)
