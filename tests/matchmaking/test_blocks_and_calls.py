"""Blocking someone, and calling a server's players."""

from dataclasses import replace

import pytest

from bot.times import DAY, MINUTE
from tests.harness import faults
from tests.harness.club import controls, labels, text
from tests.harness.finding import (
    block,
    find,
    has,
    is_asked,
    matched,
    ready,
    requests_of,
    strangers,
    tables_of,
    tap,
    told,
)
from tests.harness.ladder import forget, resign
from tests.harness.positions import about_to_win


async def blocked_players(person, channel=None):
    return await person.tap(await person.slash("preferences", channel), "Blocked players")


async def unblock(person, channel=None):
    listed = await blocked_players(person, channel)
    return await tap(person, listed, "unblock", [controls(listed)[0]["options"][0]["value"]])


async def ann_blocks_bob(club):
    await club.start(about_to_win())
    await block(club.ann, club.ann.hand)
    await club.win_at_once(club.ann)


@pytest.mark.parametrize("order", [(0, 1), (1, 0)])
async def test_a_block_keeps_two_apart_until_it_is_undone(club, either_database, order):
    await ann_blocks_bob(club)
    first, second = (club.people[each] for each in order)
    await find(first)
    (request,) = await requests_of(first)
    listed = await second.tap(await second.slash("help"), "Open tables")
    assert first.name not in text(listed)
    assert "no longer open" in text(await second.press(listed, f"bt:find-join:{request.id}"))
    await find(second)
    await club.wait(5 * MINUTE)
    assert not is_asked(first)
    assert "blocked nobody" in text(await blocked_players(club.bob))
    assert "blocked nobody" in text(await unblock(club.ann))
    assert is_asked(first)


async def test_nothing_reaches_the_other_and_their_rematch_offer_is_not_passed_on(club):
    people = one, other = await strangers(club, "Xiomara", "Yevgeny")
    table = await matched(people, about_to_win(), anywhere=True)
    await club.win_at_once(club.at(table, 0))
    assert "Block" in labels(one.hand)
    sent = len(club.env.http_requests)
    await block(one, one.hand)
    assert all("/interactions/" in each.path for each in club.env.http_requests[sent:])
    await other.tap(other.hand, "Rematch")
    assert one.dms[-1] == one.hand
    listed = str((await blocked_players(one, one.channel)).components)
    assert table.seats[table.seat_of(other.id)].name in listed
    assert not any(str(each) in listed for each in (other.id, other.name))
    for person in people:
        await find(person, anywhere=True)
    assert not is_asked(one)


async def test_a_block_withdraws_an_offer_of_a_rematch(club):
    await club.start(about_to_win())
    await club.win_at_once(club.ann)
    await club.ann.tap(club.ann.hand, "Rematch")
    await block(club.ann, club.ann.hand)
    await club.bob.tap(club.bob.hand, "Rematch")
    assert not await tables_of(club.ann)


async def test_a_block_changes_nothing_in_the_channel(club):
    await club.ann.slash("preferences", hands="channel")
    await club.start()
    await resign(club.bob)
    await club.bob.tap(club.board(), "Rematch")
    before = [(text(each), each.edited_timestamp) for each in club.messages()]
    assert "offers a rematch" in str(before)
    await block(club.ann, club.board())
    assert [(text(each), each.edited_timestamp) for each in club.messages()] == before


async def test_blocking_a_stranger_does_not_show_who_they_are_in_a_shared_server(club):
    for person in (club.ann, club.bob):
        await person.dm_slash("find", game="cubirds")
    await club.wait(0.1)
    await ready(club.ann, club.bob)
    await find(club.bob, pace="slow")
    await block(club.ann, club.ann.hand)
    assert "Bob" in text(await club.ann.tap(await club.ann.slash("help"), "Open tables"))
    await find(club.ann, pace="slow")
    assert (await club.table()).status == "playing"


async def test_someone_blocked_by_name_is_listed_once_and_is_not_met_as_a_stranger(club):
    for _ in range(2):
        await ann_blocks_bob(club)
    assert "blocked 1 player" in text(await blocked_players(club.ann))
    for person in (club.ann, club.bob):
        await person.dm_slash("find", game="cubirds")
    await club.wait(0.1)
    assert not is_asked(club.ann)


async def test_a_third_player_does_not_bring_two_together(club):
    await ann_blocks_bob(club)
    for person in club.people:
        await find(person, players=3)
    assert not is_asked(club.cat)
    await find(club.person("Dan"), players=3)
    assert [is_asked(each) for each in club.people] == [True, False, True, True]


async def test_a_block_in_the_ready_check_stops_the_deal(club):
    await club.start(pace="slow")
    hand = club.ann.hand
    await find(club.ann, game="astrobirdz")
    await find(club.bob, game="astrobirdz")
    await ready(club.bob)
    await block(club.ann, hand)
    await ready(club.ann)
    assert len(await tables_of(club.ann)) == 1
    assert "keep your place" in told(club.bob)


async def test_a_blocked_persons_lobby_is_not_offered(club):
    await ann_blocks_bob(club)
    await club.bob.slash("play", game="cubirds")
    assert "I'm looking" in text(await find(club.ann))


async def test_someone_who_has_left_can_block_and_an_onlooker_cannot(club):
    table = await club.start(players=club.people)
    await resign(club.ann)
    assert "You have blocked Cat" in text(await block(club.ann, club.ann.hand, which=1))
    dan = club.person("Dan")
    details = await dan.tap(club.board(), "Details")
    assert not has(details, "block")
    assert "no longer in" in text(await dan.press(details, f"bt:block-seat:{table.id}:1:0"))
    assert len(await club.rows("SELECT * FROM blocks")) == 1


async def hand_over(club, leaver, name):
    await resign(leaver)
    await (newcomer := club.person(name)).tap(club.board(), "Take this seat")
    return newcomer


async def test_two_who_sat_in_one_seat_are_blocked_and_unblocked_apart(club, either_database):
    await club.start(players=club.people, rated=False)
    await block(club.ann, club.ann.hand)
    dan = await hand_over(club, club.bob, "Dan")
    await club.wait(1)
    await block(club.ann, club.ann.hand)
    blocks, everyone = club.services.blocks, [club.ann.id, club.bob.id, dan.id]
    assert await blocks.among(everyone) == {frozenset((club.ann.id, e.id)) for e in (club.bob, dan)}
    assert "blocked 1 player" in text(await unblock(club.ann))
    assert await blocks.among(everyone) == {frozenset((club.ann.id, club.bob.id))}


@pytest.mark.parametrize("ended", [False, True])
async def test_someone_whose_seat_was_taken_can_block_and_be_blocked(club, ended):
    await club.start(players=club.people, rated=False)
    dan = await hand_over(club, club.bob, "Dan")
    if ended:
        for person in (club.cat, dan):
            await resign(person)
    await club.restart()
    assert "You have blocked Bob" in text(await block(club.ann, club.ann.hand, which=2))
    assert "You have blocked Cat" in text(await block(club.bob, club.bob.hand, which=2))
    assert "You have blocked Dan" in text(await block(club.bob, club.board(), which=1))
    pairs = await club.services.blocks.among([each.id for each in club.people])
    assert pairs == {frozenset((club.bob.id, each.id)) for each in (club.ann, club.cat, dan)}


async def test_everyone_who_had_a_seat_is_offered_until_they_are_forgotten(club):
    await club.start(players=club.people, rated=False)
    leaver = club.bob
    for name in ("Dan", "Eve", "Fay", "Gus"):
        leaver = await hand_over(club, leaver, name)
    question = await club.ann.tap(club.ann.hand, "Details", "Block")
    assert labels(question) == [f"Block {n}" for n in ("Gus", "Cat", "Fay", "Eve", "Dan", "Bob")]
    await forget(club.bob)
    stored = str([tuple(row) for row in await club.rows("SELECT * FROM tables")])
    assert not any(str(each) in stored for each in (club.bob.id, "Bob"))
    assert "no longer in" in text(await club.ann.tap(question, "Block Bob"))
    assert "You have blocked Dan" in text(await club.ann.tap(question, "Block Dan"))


async def test_being_forgotten_lifts_no_block_against_you_and_erases_your_own(club):
    await ann_blocks_bob(club)
    await forget(club.bob)
    stored = str([tuple(row) for row in await club.rows("SELECT * FROM blocks")])
    assert not any(str(each) in stored for each in (club.bob.id, "Bob"))
    assert "A former player" in str((await blocked_players(club.ann)).components)
    await club.restart()
    await find(club.bob)
    await find(club.ann)
    assert not is_asked(club.bob)
    await forget(club.ann)
    assert not await club.rows("SELECT * FROM blocks")


async def test_a_hundred_blocks_are_listed_and_the_next_is_refused(club):
    table = await club.start()
    for number in range(100):
        other = replace(table, id=number).with_seat(1, user_id=number + 1)
        await club.services.blocks.add(club.ann.id, other, other.occupants[1])
    assert sum(len(each["options"]) for each in controls(await blocked_players(club.ann))) == 100
    assert "100 players at most" in text(await block(club.ann, club.ann.hand))


async def name_a_role(club, mentionable=True):
    role = club.guild.create_role("Birders", mentionable=mentionable)
    admin = club.person("Admin", manage_guild=True)
    return role, admin, await admin.slash("settings", call_role=role)


def calls(club):
    sent = (each.json or {} for each in club.env.http_requests if each.method == "POST")
    return [
        each["allowed_mentions"] for each in sent if "roles" in each.get("allowed_mentions", ())
    ]


async def test_a_lobby_calls_the_role_and_a_tap_on_the_call_joins(club):
    await club.ann.slash("play", game="cubirds")
    assert "Call players" not in labels(club.board())
    role, admin, _ = await name_a_role(club)
    assert "don't have a seat" in text(await club.bob.tap(club.board(), "Call players"))
    await club.ann.tap(club.board(), "Call players")
    assert calls(club) == [{"parse": [], "users": [], "roles": [str(role.id)]}]
    assert f"<@&{role.id}> Ann is looking" in text(club.messages()[-1])
    await club.bob.tap(club.messages()[-1], "Join")
    assert (await club.table()).user_ids == [club.ann.id, club.bob.id]
    assert (club.bob.dms, club.cat.dms) == ([], [])
    await admin.slash("settings", remove_call_role=True)
    assert "Call players" not in labels(club.board())


async def test_a_request_calls_the_role_and_a_tap_on_the_call_joins(club):
    await name_a_role(club)
    await club.ann.tap(await find(club.ann, pace="slow"), "Call players")
    await tap(club.bob, club.messages()[-1], "find-join")
    assert {*(await club.table()).user_ids} == {club.ann.id, club.bob.id}


async def test_a_server_is_called_once_in_half_an_hour_and_a_person_calls_twice_a_day(club):
    await name_a_role(club)

    async def call(person):
        panel = await find(person, pace="slow", players=5)
        return text(await person.tap(panel, "Call players") or panel)

    await call(club.ann)
    await club.wait(29 * MINUTE)
    await club.restart()
    assert "called here not long ago" in await call(club.bob)
    await club.wait(MINUTE)
    await call(club.ann)
    await club.wait(31 * MINUTE)
    await forget(club.ann)
    assert "twice within a day" in await call(club.ann)
    assert len(calls(club)) == 2
    await club.wait(DAY - 60 * MINUTE)
    await call(club.ann)
    assert len(calls(club)) == 3


@pytest.mark.parametrize("why", ["unmentionable", "deleted", "refused"])
async def test_a_call_that_would_reach_nobody_says_so_and_is_not_used_up(club, why):
    faults.deny(club, "mention_everyone")
    role, _, settings = await name_a_role(club, mentionable=why != "unmentionable")
    assert ("can't mention that role" in text(settings)) == (why == "unmentionable")
    panel = await find(club.ann)
    if why == "deleted":
        club.env.backend.delete_role(club.guild.id, role.id)
        await club.env.settle()
    elif why == "refused":
        path = f"/channels/{club.channel.id}/messages"
        club.env.inject_error("POST", path, status=403, code=50001)
    said = text(await club.ann.tap(panel, "Call players"))
    assert {"unmentionable": "can't mention", "deleted": "deleted", "refused": "50001"}[why] in said
    assert (club.messages(), await club.rows("SELECT * FROM incidents")) == ([], [])


async def test_everyone_is_never_the_role_and_a_name_pings_nobody(club):
    _, admin, _ = await name_a_role(club)
    everyone = club.guild.default_role
    assert "never mention everyone" in text(await admin.slash("settings", call_role=everyone))
    rogue = club.person("@everyone")
    await rogue.tap(await find(rogue), "Call players")
    assert "@everyone" not in text(club.messages()[-1])


async def test_someone_who_cannot_write_there_cannot_call(club):
    await name_a_role(club)
    panel = await find(club.ann)
    await faults.deny_person(club, club.channel, club.ann, "send_messages")
    assert "can't send messages here" in text(await club.ann.tap(panel, "Call players"))
    assert calls(club) == []
