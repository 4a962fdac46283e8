"""The ready check, and all that can go wrong between a match and its deal."""

from unittest.mock import patch

import pytest

from bot.errors import StorageError
from bot.matchmaking.dealing import Dealer
from bot.times import DAY, HOUR, MINUTE
from tests.harness import faults, simulator
from tests.harness.club import control, text
from tests.harness.finding import (
    find,
    has,
    is_asked,
    matched,
    ready,
    requests_of,
    tables_of,
    tap,
    told,
)
from tests.harness.ladder import forget, resign


async def both_asked(club):
    for person in (club.ann, club.bob):
        await find(person)


async def test_whoever_is_not_ready_loses_their_request_and_the_rest_keep_their_place(club):
    dan = club.person("Dan")
    await both_asked(club)
    (before,) = await requests_of(club.ann)
    late = control(club.bob.dms[-1], "Ready")
    await ready(club.ann)
    await club.wait(55)
    assert is_asked(club.bob)
    await club.wait(6)
    assert "did not tap **Ready** in time" in told(club.bob)
    assert "keep your place" in told(club.ann)
    assert [each.id for each in await requests_of(club.ann)] == [before.id]
    assert "has ended" in text(await club.bob.press(club.bob.dms[-1], late))
    await find(dan)
    await ready(club.ann, dan)
    assert {*(await club.table()).user_ids} == {club.ann.id, dan.id}


async def test_ready_for_one_match_is_not_ready_for_the_next(club):
    await both_asked(club)
    old = control(club.ann.dms[-1], "Ready")
    await tap(club.bob, club.bob.dms[-1], "find-stop")
    await find(club.cat)
    await ready(club.cat)
    assert "That match is over" in text(await club.ann.press(club.ann.dms[-1], old))
    assert not await tables_of(club.ann)


@pytest.mark.parametrize("how", ["closed", "chosen"])
async def test_without_dms_the_channel_asks_and_only_its_owner_can_answer(club, how):
    if how == "closed":
        club.ann.close_dms()
    else:
        await club.ann.slash("preferences", hands="channel")
    await both_asked(club)
    (ping,) = club.pings()
    assert (ping.ping_user_ids, club.ann.dms) == ([club.ann.id], [])
    assert "someone else's" in text(await tap(club.cat, ping, "find-ready"))
    await ready(club.bob)
    assert (await tap(club.ann, ping, "find-ready")).is_ephemeral
    assert (await club.table()).status == "playing"
    assert not any(has(each, "find-ready") for each in club.messages())


async def test_the_minute_begins_when_a_late_message_arrives(club):
    path = f"/channels/{club.ann.dm.id}/messages"
    club.env.inject_error("POST", path, status=503, times=None, message="Ann")
    club.env.inject_error("POST", f"/channels/{club.channel.id}/*", status=503, times=None)
    await both_asked(club)
    await ready(club.bob)
    await club.wait(25)
    club.env.backend.faults.clear()
    await club.wait(45)
    await ready(club.ann)
    assert (await club.table()).status == "playing"


async def test_someone_whom_no_word_reached_is_not_blamed(club):
    await club.ann.dm_slash("find", game="cubirds")
    path = f"/channels/{club.ann.dm.id}/messages"
    club.env.inject_error("POST", path, status=503, times=None, message="Ann")
    await club.bob.dm_slash("find", game="cubirds")
    await club.wait(0.1)
    await ready(club.bob)
    await club.wait(3 * MINUTE)
    club.ann.open_dms()
    await club.wait(5 * MINUTE)
    assert "could not get word to you" in told(club.ann)
    assert "keep your place" in told(club.bob)
    assert not await club.rows("SELECT * FROM incidents")


async def test_a_match_that_discord_will_not_answer_about_still_lapses(club):
    await find(club.ann)
    club.env.inject_error("GET", f"/guilds/{club.guild.id}/members/*", status=503, times=None)
    await find(club.bob)
    await club.wait(35 * MINUTE)
    assert all("nobody in time" in told(each) for each in (club.ann, club.bob))


async def test_someone_without_dms_is_told_that_a_game_has_ended_their_request(club):
    await club.ann.slash("preferences", hands="channel")
    await find(club.ann, game="astrobirdz")
    await club.start()
    await club.wait(0)
    assert any("begun another live game" in text(each) for each in club.pings())


async def test_two_deals_at_once_keep_to_the_limit_of_tables(club, either_database):
    await club.restart(tables_per_person=1)
    await find(club.ann, pace="slow")
    await find(club.ann, club.guild.create_text_channel("other"), game="astrobirdz", pace="slow")
    presses = []
    for person, label in ((club.bob, "1. Join"), (club.cat, "2. Join")):
        listed = await person.tap(await person.slash("help"), "Open tables")
        presses.append(person.event(listed, control(listed, label)))
    await simulator.deliver(club.env, *presses)
    await club.wait(1)
    assert (len(await tables_of(club.ann)), await requests_of(club.ann)) == (1, [])


async def test_beginning_a_live_game_with_people_withdraws_only_live_requests(club):
    await find(club.ann, game="astrobirdz")
    await find(club.ann, game="astrobirdz", pace="slow")
    await club.start(pace="slow", channel=club.guild.create_text_channel("slow"))
    assert len(await requests_of(club.ann)) == 2
    await club.start()
    await club.wait(0)
    assert [each.wanted.pace for each in await requests_of(club.ann)] == ["slow"]
    assert any("begun another live game" in text(each) for each in club.ann.dms)


async def test_someone_in_two_ready_checks_is_dealt_into_one(club, either_database):
    ann, bob, cat = club.people
    for person, game in ((ann, "cubirds"), (ann, "astrobirdz"), (bob, "cubirds")):
        await find(person, game=game)
    await find(cat, game="astrobirdz")
    await ready(bob, cat)
    taps = [ann.event(each, control(each, "Ready")) for each in ann.dms]
    await simulator.deliver(club.env, *taps)
    await club.wait(0.1)
    (table,) = await tables_of(ann)
    (left_out,) = (each for each in (bob, cat) if each.id not in table.user_ids)
    assert "keep your place" in told(left_out)


async def test_two_requests_that_could_each_take_the_same_third(club, either_database):
    table = await matched([club.ann, club.bob], pace="slow")
    await club.services.blocks.add(club.ann.id, table, table.occupants[table.seat_of(club.bob.id)])
    await both_asked(club)
    await find(club.cat)
    assert [is_asked(each) for each in club.people] == [True, False, True]
    assert len(await requests_of(club.bob)) == 1


async def test_a_bar_ends_the_request_and_the_other_keeps_looking(club):
    admin = club.person("Admin", manage_guild=True, manage_messages=True)
    await both_asked(club)
    await ready(club.ann)
    await admin.slash("moderate bar", member=club.ann.member)
    await club.wait(0.1)
    assert "barred you" in told(club.ann)
    assert "keep your place" in told(club.bob)
    assert "barred you" in text(await find(club.ann))


async def test_the_channel_is_not_told_of_a_bar(club):
    admin = club.person("Admin", manage_guild=True, manage_messages=True)
    club.ann.close_dms()
    await find(club.ann)
    await admin.slash("moderate bar", member=club.ann.member)
    (ping,) = club.pings()
    assert "Your request has ended" in text(ping)
    assert "barred" not in text(ping)


async def test_someone_forgotten_in_a_ready_check_is_never_dealt_in(club):
    await both_asked(club)
    await ready(club.ann)
    await forget(club.ann)
    await club.wait(0.1)
    assert "keep your place" in told(club.bob)
    assert [row.user_id for row in await club.rows("SELECT * FROM requests")] == [club.bob.id]


async def test_someone_who_reaches_their_limit_of_tables_loses_the_request(club):
    await club.restart(tables_per_person=1)
    await find(club.ann)
    await club.ann.dm_slash("play", game="cubirds")
    assert "1 open table at most" in text(await find(club.ann, pace="slow"))
    await find(club.bob)
    assert "your limit of open tables" in told(club.ann)
    assert (club.bob.dms, len(await requests_of(club.bob))) == ([], 1)


async def test_a_full_server_says_so(club):
    await club.restart(tables_per_server=1)
    await both_asked(club)
    await club.cat.slash("play", game="cubirds")
    await ready(club.ann, club.bob)
    assert all("server is at its limit" in told(each) for each in (club.ann, club.bob))


@pytest.mark.parametrize("how", ["deleted", "left", "shut", "muted", "timed out"])
async def test_a_request_whose_place_is_gone_ends(club, how):
    other = club.guild.create_text_channel("other")
    await find(club.ann, other)
    await faults.hide(club, club.channel, club.ann)
    if how == "deleted":
        await faults.delete_channel(club, other)
    elif how == "left":
        club.env.backend.remove_member(club.guild.id, club.ann.id)
    elif how == "shut":
        faults.deny(club, "send_messages", other)
    elif how == "muted":
        await faults.deny_person(club, other, club.ann, "send_messages")
    else:
        until = {"timed_out_until": "2100-01-01T00:00:00+00:00"}
        club.env.backend.edit_member(club.guild.id, club.ann.id, until)
    await find(club.bob)
    assert "can no longer play in the channel" in told(club.ann)
    assert (club.bob.dms, len(await requests_of(club.bob))) == ([], 1)


@pytest.mark.parametrize(("outage", "dealt"), [(70, True), (10 * MINUTE, False)])
async def test_a_restart_before_the_deal_deals_once_or_asks_again(club, outage, dealt):
    await both_asked(club)
    with patch.object(Dealer, "deal", side_effect=StorageError("full")):
        await ready(club.ann, club.bob)
        await club.env.settle()
    await club.restart(outage)
    await club.wait(0.1)
    assert len(await club.rows("SELECT id FROM tables")) == dealt
    assert [is_asked(club.ann), is_asked(club.bob)] == [not dealt] * 2


async def test_an_outage_in_the_minute_costs_nobody_their_request(club):
    await both_asked(club)
    await ready(club.ann)
    await club.restart(2 * MINUTE)
    await club.wait(15)
    await ready(club.ann, club.bob)
    assert (await club.table()).status == "playing"
    assert not await club.rows("SELECT * FROM incidents")


async def test_a_restored_backup_deals_nobody_in_who_has_stopped_since(club, tmp_path):
    panel = await find(club.ann, pace="slow")
    await club.back_up(tmp_path / "copy.db")
    await tap(club.ann, panel, "find-stop")
    await faults.restore(club, tmp_path / "copy.db")
    await club.wait(20)
    await find(club.bob, pace="slow")
    assert not await tables_of(club.ann)
    assert "restored from a backup" in told(club.ann)


async def test_preferences_changed_in_the_queue_are_followed(club):
    await find(club.ann)
    await club.ann.slash("preferences", hands="channel", language="de")
    await find(club.bob)
    (ping,) = club.pings()
    assert ("Bereit" in text(ping), club.ann.dms) == (True, [])


@pytest.mark.parametrize("readied", [False, True])
async def test_nobody_can_keep_calling_others_to_matches_that_they_drop(club, readied):
    await find(club.ann)
    for _ in range(3):
        await find(club.bob)
        await ready(*[club.bob] * readied)
        await tap(club.bob, club.bob.dms[-1], "find-stop")
    assert "let several matches down" in text(await find(club.bob))
    assert "I'm looking" in text(await find(club.bob, pace="slow"))
    await club.wait(10 * MINUTE)
    await find(club.bob)
    assert is_asked(club.ann)


async def test_someone_who_keeps_abandoning_waits_longer_each_time(club):
    await club.services.guilds.change(club.guild.id, ratings=False)  # Theirs would drift apart.
    for wait in (0, 10 * MINUTE, HOUR, DAY):
        await matched([club.ann, club.bob])
        await resign(club.bob)
        if wait:
            await club.wait(wait - 30)
            assert "abandoned several matched games" in text(await find(club.bob))
            await club.wait(30)
    await club.wait(7 * DAY)
    await matched([club.ann, club.bob])
    await resign(club.bob)
    assert "I'm looking" in text(await find(club.bob))


async def test_the_wait_outlasts_being_forgotten_and_ends_earlier_requests(club):
    await find(club.bob, game="astrobirdz", pace="slow")
    for _ in range(2):
        await matched([club.ann, club.bob])
        await resign(club.bob)
    await find(club.cat, game="astrobirdz", pace="slow")
    assert "must wait a while" in told(club.bob)
    await forget(club.bob)
    assert "abandoned several" in text(await find(club.bob))


@pytest.mark.parametrize(
    ("players", "turns", "counted"), [(2, 5, True), (2, 6, False), (3, 9, True)]
)
async def test_resigning_a_duel_that_is_under_way_is_not_abandoning(club, players, turns, counted):
    await matched(club.people[:players])
    await club.play(turns, by_taps=False)
    await resign(club.bob)
    if players > 2:  # That has spoilt the game, so the next to leave is not counted.
        await resign(club.ann)
    assert len(await club.rows("SELECT * FROM incidents")) == counted


async def test_running_out_of_time_for_good_is_abandoning(club):
    table = await matched([club.ann, club.bob])
    stayer = club.at(table, table.to_act)
    while (table := await club.table()).unopposed is None:
        await (club.play(1) if table.waits_for(stayer.id) else club.wait(3 * MINUTE))
    assert not await club.rows("SELECT * FROM incidents")
    await stayer.tap(stayer.hand, "Take the win")
    (row,) = await club.rows("SELECT * FROM incidents")
    (leaver,) = {*table.user_ids} - {stayer.id}
    assert row.digest == club.services.blocks.digest(leaver)
