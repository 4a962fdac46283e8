import asyncio
from collections import Counter
from math import inf

from benchmarks.loopback import reading
from benchmarks.loopback.process import until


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
