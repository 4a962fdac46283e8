"""Nobody escapes a loss, or gains a win, by what they do to the channel, the clock or the bot."""

import pytest

from bot.times import DAY, HOUR, MINUTE
from bot.tournaments.policy import BANKS
from tests.harness import daily
from tests.harness.club import labels, text
from tests.harness.cup import Cup
from tests.harness.faults import delete_channel, deny, refuse_dms
from tests.harness.positions import about_to_win, astrobirdz, cubirds

MANY_CARDS = ("robin owl toucan duck parrot magpie warbler flamingo",) * 2


@pytest.mark.parametrize("while_stopped", [False, True])
async def test_a_game_goes_on_by_dm_when_its_channel_is_deleted(club, while_stopped):
    mine = club.guild.create_text_channel("mine")
    await club.ann.slash("preferences", hands="channel")
    await club.start(about_to_win(), channel=mine)
    if while_stopped:
        await club.restart(60, lambda: club.env.backend.delete_channel(mine.id))
    else:
        await delete_channel(club, mine)
    assert all("channel is gone" in text(each.hand) for each in (club.ann, club.bob))
    assert "`/hand`" in text(await club.bob.slash("games"))
    await club.win_at_once(club.ann)
    assert "**1.** Ann · **1605**" in text(await club.cat.slash("leaderboard", game="cubirds"))
    for person in (club.ann, club.bob):
        await person.tap(person.hand, "Rematch")
    assert "turn 1" in text(club.bob.hand)


async def test_with_no_channel_and_no_dms_it_goes_on_with_hand(club):
    mine = club.guild.create_text_channel("mine")
    club.ann.close_dms()
    await club.start(about_to_win(), channel=mine)
    await delete_channel(club, mine)
    await club.ann.tap(await club.ann.slash("hand"), "2 robins", "Row 1 left", "Flock 3 owls")
    assert (await club.table(mine)).result.winners == (0,)


async def test_deleting_a_tournaments_channel_undoes_no_rated_game(club):
    cup = await Cup(club, club.guild.create_text_channel("cup")).create()
    await cup.begin()
    (table,) = await cup.tables()
    await delete_channel(club, cup.channel)
    await cup.win(table)
    assert len(await club.rows("SELECT * FROM ratings")) == 2


@pytest.mark.parametrize("comes_back", [False, True])
async def test_resuming_alone_starts_no_clock_for_the_other(club, comes_back):
    await club.start(cubirds())
    for person in (club.ann, club.bob):
        await person.slash("pause")
    await club.wait(3 * HOUR)
    await club.bob.tap(club.board(), "Resume")
    await club.wait(20 * HOUR)
    assert "No clock runs for 🔴 Ann" in text(club.board())
    assert ((await club.table()).turns, "Take the win" in labels(club.board())) == (0, False)
    await (club.play(2) if comes_back else club.wait(HOUR))
    table = await club.table()
    assert table.clock.deadline == pytest.approx(club.services.now() + 3 * MINUTE, abs=1)


@pytest.mark.parametrize(("status", "code"), [(400, 50033), (403, 50001), (500, 0)])
async def test_the_ping_starts_the_clock_whatever_refuses_the_dm(club, status, code):
    refuse_dms(club, club.ann, status, code)
    await club.start(astrobirdz())
    await club.wait(MINUTE)
    assert [ping.ping_user_ids for ping in club.pings()] == [[club.ann.id]]
    await club.wait(4 * MINUTE)
    assert (await club.table()).seats[0].misses == 1


async def test_someone_who_blocks_the_bot_gets_one_more_turns_time(club):
    await club.start(cubirds())
    await delete_channel(club, club.channel)
    club.bob.close_dms()
    await club.play(1)
    await club.wait(5.5 * MINUTE)
    assert (await club.table()).turns == 1
    await club.wait(MINUTE)
    assert (await club.table()).seats[1].misses == 1


async def test_someone_cut_off_by_a_moderator_loses_nothing_to_the_clock(club):
    club.bob.close_dms()
    await club.start(cubirds())
    await club.play(2, by_taps=False)
    await delete_channel(club, club.channel)
    for _ in range(3):
        while (await club.table()).waits_for(club.ann.id):
            await club.play(1)
        await club.wait(6.5 * MINUTE)
    bob = (await club.table()).seats[1]
    assert (bob.misses >= 2, bob.presence) == (True, "here")


@pytest.mark.parametrize("by_dm", [True, False])
async def test_shutting_the_bot_out_of_a_thread_wins_nothing_on_time(club, by_dm):
    if not by_dm:
        for person in club.people:
            person.close_dms()
    cup = await Cup(club).create(game="astrobirdz", rounds=1)
    with club.dealing(astrobirdz()):
        await cup.press(cup.organiser, "begin")
    (table,) = await cup.tables()
    await club.wait(MINUTE)
    await club.move_by_command(table, "exchange blue 1", cup.thread_of(table))
    deny(club, "send_messages_in_threads")
    await club.env.settle()
    for _ in range(25):
        await club.wait(2 * MINUTE)
    ended = await club.services.store.load(table.id)
    assert ended.result.ending == ("forfeit" if by_dm else "played")
    assert not (by_dm and 1 in ended.result.winners)


async def test_the_time_that_an_outage_owes_survives_another_restart(club):
    await club.start(astrobirdz(), pace="slow")
    await club.wait(20 * HOUR + MINUTE)
    await club.restart(3.5 * HOUR)
    await club.wait(5 * MINUTE)
    await club.restart(10)
    await club.wait(3.5 * HOUR)
    assert (await club.table()).turns == 0
    await club.wait(HOUR)
    assert (await club.table()).turns == 1


async def test_an_outage_makes_no_waiting_entrant_a_no_show(club):
    cup = await Cup(club).create(4)
    await club.ann.dm_slash("play", game="astrobirdz")
    await club.restart(tables_per_person=1)
    await cup.begin()
    await club.restart(10 * MINUTE)
    await club.wait(5 * MINUTE)
    assert (await cup.stored()).entrants[0].out is None
    await club.wait(2 * MINUTE)
    assert (await cup.stored()).entrants[0].out == "no_show"


async def test_an_attempt_can_be_finished_after_an_outage_over_its_close(club):
    await daily.morning(club)
    day = daily.today(club)
    await club.ann.slash("daily", game="astrobirdz")
    await daily.until_closed(club, day, early=20 * MINUTE)
    await club.restart(HOUR)
    table, _ = await daily.play(club, club.ann, await club.ann.slash("daily", game="astrobirdz"))
    assert (table.policy.day, table.result.ending) == (day, "played")


async def test_no_replay_opens_while_an_outage_keeps_another_attempt_going(club):
    await daily.morning(club)
    day = daily.today(club)
    _, panel = await daily.finish(club, club.bob)
    await club.ann.slash("daily", game="astrobirdz")
    await daily.until_closed(club, day, early=20 * MINUTE)
    await club.restart(HOUR)
    results = await daily.press(club.bob, panel, "daily-results")
    for label in ("Replay", "Download the record"):
        assert "others may still be playing" in text(await club.bob.tap(results, label))
    await club.wait(HOUR)
    assert await club.services.store.seated(club.ann.id) == []
    assert "replay" in text(await club.bob.tap(results, "Replay"))


@pytest.mark.parametrize(("outage", "streak"), [(3 * HOUR, 2), (0, 1)])
async def test_a_streak_passes_over_a_deal_that_closed_in_an_outage(club, outage, streak):
    await daily.morning(club)
    await daily.finish(club, club.ann)
    await daily.morning(club)
    await club.wait((daily.today(club) + 1) * DAY - HOUR - club.services.now())
    await club.restart(outage)
    await club.wait(3 * HOUR - outage)
    await daily.store_deal(club)
    _, panel = await daily.finish(club, club.ann)
    assert f"Streak: {streak} day" in text(await daily.press(club.ann, panel, "daily-results"))


async def take_turn(club, table):
    """Make a legal move that ends nothing, by a command that works wherever the table is."""
    latest = table = await club.services.store.load(table.id)
    while latest.is_open and latest.turns == table.turns:
        move = next(each for each in latest.match.legal if not each.startswith("flock"))
        await club.move_by_command(latest, move, club.channel, named=True)
        latest = await club.services.store.load(table.id)
    return latest


async def one_game(club, pace):
    cup = await Cup(club).create(rounds=1, pace=pace)
    with club.dealing(cubirds(MANY_CARDS)):
        await cup.press(cup.organiser, "begin")
    return cup, (await cup.tables())[0]


async def test_whoever_resumes_is_not_ambushed_by_a_late_return(club):
    table = await club.start(cubirds())
    for person in (club.ann, club.bob):
        await person.slash("pause")
    await club.bob.tap(club.board(), "Resume")
    await club.wait(10 * HOUR)
    await take_turn(club, table)
    await club.wait(HOUR)
    assert (await club.table()).turns == 1
    assert (await take_turn(club, table)).clock.deadline is None
    assert (await take_turn(club, table)).clock.deadline


@pytest.mark.parametrize("dms", ["blocked", "turned off"])
async def test_a_slow_player_cannot_stop_her_own_bank(club, dms, monkeypatch):
    monkeypatch.setitem(BANKS, "blitz", 5 * MINUTE)
    _, table = await one_game(club, "blitz")
    slow = club.at(table, 0)
    slow.close_dms()
    await slow.slash("preferences", hands="channel" if dms == "turned off" else "dm")
    deny(club, "send_messages_in_threads")
    while table.is_open:
        await club.wait(55 if table.to_act == 0 else 5)
        table = await take_turn(club, table)
    assert (table.result.ending, table.result.winners) == ("time_limit", (1,))


async def shut_out_when_behind(club, seconds):
    """Nobody takes DMs, and the thread is shut once the first seat has used that much clock."""
    for person in club.people:
        person.close_dms()
    _, table = await one_game(club, "blitz")
    while table.policy.used[0] < seconds:
        await club.wait(55 if table.to_act == 0 else 0)
        table = await take_turn(club, table)
    deny(club, "send_messages_in_threads")
    return table


async def test_a_casual_tournament_game_that_nobody_can_be_told_of_is_played_out_on_time(club):
    await club.services.guilds.enrol(club.guild.id)
    await club.services.guilds.change(club.guild.id, ratings=False)
    table = await shut_out_when_behind(club, 3 * MINUTE)
    await club.wait(30 * MINUTE)
    ended = await club.services.store.load(table.id)
    assert (ended.rated, ended.result.ending) == (False, "played")


@pytest.mark.parametrize("how", ["shut", "deleted", "bot removed"])
async def test_a_rated_game_is_played_out_when_nobody_can_be_reached(club, how):
    for person in club.people if how != "bot removed" else ():
        person.close_dms()
    table = await club.start(astrobirdz())
    await club.play(3, by_taps=False)
    if how == "deleted":
        await delete_channel(club, club.channel)
    elif how == "shut":
        deny(club, "send_messages")
    else:
        await club.env.settle(club.env.backend.remove_guild(club.guild.id))
        for person in club.people:
            person.close_dms()
    await club.wait(8 * DAY)
    ended = await club.services.store.load(table.id)
    assert (ended.result.ending, ended.active) == ("played", [0, 1])


async def test_removing_the_bot_forfeits_nobody_whose_dms_stop_with_it(club):
    table = await club.start(cubirds(MANY_CARDS))
    await club.play(6)
    await club.env.settle(club.env.backend.remove_guild(club.guild.id))
    club.bob.close_dms()
    for _ in range(3):
        while (table := await club.services.store.load(table.id)).waits_for(club.ann.id):
            await club.move_by_taps(table, club.good_move(table))
        await club.wait(6.5 * MINUTE)
    bob = (await club.services.store.load(table.id)).seats[1]
    assert (bob.misses >= 2, bob.presence) == (True, "here")


@pytest.mark.parametrize(("status", "code"), [(500, 0), (403, 40003)])
async def test_a_fault_that_never_passes_holds_up_no_game(club, status, code):
    cup, table = await one_game(club, "blitz")
    refuse_dms(club, club.at(table, 1), status, code)
    await delete_channel(club, cup.thread_of(table))
    await take_turn(club, table)
    await club.wait(8 * MINUTE)
    seat = (await club.services.store.load(table.id)).seats[1]
    assert (seat.misses, seat.on_notice) == (1, 0)


async def test_restarts_keep_no_round_open_in_which_nobody_can_be_reached(club):
    for person in club.people:
        person.close_dms()
    cup, table = await one_game(club, "blitz")
    await delete_channel(club, cup.thread_of(table))
    for _ in range(3):
        await club.wait(15 * MINUTE)
        await club.restart(20)
    assert (await cup.stored()).status == "finished"


async def test_removing_the_bot_undoes_no_rated_game(club):
    table = await club.start(about_to_win())
    await club.env.settle(club.env.backend.remove_guild(club.guild.id))
    await club.win_at_once(club.ann)
    assert (await club.services.store.load(table.id)).seats[0].rating == (1500, 1605)
