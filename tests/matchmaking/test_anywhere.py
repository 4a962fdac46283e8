"""Games between strangers, who learn nothing of each other."""

import json

import pytest

from bot.matchmaking.policy import BIRDS
from bot.times import MINUTE
from games import coach
from tests.harness import faults, guests
from tests.harness.club import labels, text
from tests.harness.finding import (
    find,
    is_asked,
    matched,
    play_out,
    ready,
    requests_of,
    strangers,
    tables_of,
    tap,
    told,
)
from tests.harness.ladder import forget, press
from tests.harness.positions import about_to_win

NAMES = ("Xiomara", "Yevgeny", "Zoltan")


def sent_to(person):
    """Every request to their DM or their server, and every answer to what they did."""
    env = person.club.env
    tokens = [each.token for each in env.backend.interactions.values() if each.user_id == person.id]
    marks = (str(person.dm.id), str(person.channel.id), *tokens)
    return [each for each in env.http_requests if any(mark in each.path for mark in marks)]


def assert_strangers_stay_strangers(people):
    backend = people[0].club.env.backend
    for reader in people:
        places = (backend.messages.get(each.id, {}) for each in (reader.dm, reader.channel))
        files = [file for place in places for m in place.values() for file in m.attachments]
        records = [backend.cdn.get(f["url"]) for f in files if f["filename"].endswith(".json")]
        seen = str([(each.path, each.json) for each in sent_to(reader)]) + str(records)
        assert "bt:details" in seen
        for other in (each for each in people if each is not reader):
            traces = (other.name, other.id, other.dm.id, other.guild.id, other.channel.id)
            assert [each for each in traces if str(each).lower() in seen.lower()] == []


def even_review(match, seat, **_):
    return coach.Review(((1 / match.players,) * match.players,) * len(match.turn_ends()), ())


async def test_three_people_in_three_servers_finish_a_game_by_dm(club, either_database):
    people = await strangers(club, *NAMES)
    await people[1].slash("preferences", people[1].channel, hands="channel", text_only=True)
    table = await matched(people, anywhere=True)
    assert (table.rated, table.pace, table.clock.deadline is not None) == (False, "live", True)
    assert len({seat.name for seat in table.seats} & {*BIRDS}) == 3
    for person in people:
        assert f"CuBirds as {table.seats[table.seat_of(person.id)].name}" in person.hand.content

    first = club.at(table, table.to_act)
    with club.advising(club.good_move(table)):
        await first.tap(first.hand, "Hint")
    assert (await club.services.store.load(table.id)).hinted_move
    await first.dm_slash("pause")
    for person in people:
        if person is not first:
            await tap(person, person.dms[-1], "vote")
    await first.tap(first.hand, "Resume")
    table = await play_out(club, await club.services.store.load(table.id))
    assert table.result.ending == "played"

    for person in people:
        with faults.reviews_by(even_review):
            assert "review" in text(await person.tap(person.hand, "Review"))
        await person.tap(person.hand, "Replay")
        await person.tap(person.hand, "Details", "Log")
        (file,) = (await person.slash("record", person.channel)).attachments
        players = json.loads(club.env.backend.cdn.get(file["url"]))["players"]
        assert players == [seat.name for seat in table.seats]
        await person.dm_slash("stats")
    for person in people:
        await person.tap(person.hand, "Rematch")
    (again,) = await tables_of(people[0])
    assert [seat.name for seat in again.seats] == [seat.name for seat in table.seats]
    await people[0].dm_slash("games")
    await people[0].dm_slash("stop")
    await tap(people[1], people[1].dms[-1], "vote")
    assert "was stopped at" in text(people[2].hand)

    assert_strangers_stay_strangers(people)
    assert [club.messages(person.channel) for person in people] == [[], [], []]
    assert not await club.rows("SELECT * FROM results WHERE guild_id IS NOT NULL")
    stored = "".join(row.details for row in await club.rows("SELECT details FROM tables"))
    assert not any(name in stored for name in NAMES)


async def test_stopping_a_game_that_all_have_left_to_the_autopilot_names_only_the_bird(club):
    people = await strangers(club, *NAMES[:2])
    table = await matched(people, anywhere=True)
    await club.wait(13 * MINUTE)
    await people[0].dm_slash("stop")
    table = await club.services.store.load(table.id)
    assert table.result.stopped_by.name in BIRDS
    assert_strangers_stay_strangers(people)


async def test_each_reads_their_own_language(club):
    people = await strangers(club, *NAMES[:2])
    await people[0].slash("preferences", people[0].channel, language="de")
    await matched(people, anywhere=True)
    assert ["CuBirds als " in each.hand.content for each in people] == [True, False]


async def test_a_request_in_the_bots_dm_meets_only_those_who_chose_anywhere(club):
    await club.ann.dm_slash("find", game="cubirds")
    await find(club.bob)
    assert not is_asked(club.ann)
    (far,) = await strangers(club, NAMES[0])
    await find(far, anywhere=True)
    await ready(club.ann, far)
    assert (await tables_of(far))[0].venue.kind == "anywhere"


async def test_someone_who_would_go_anywhere_still_plays_their_own_server_first(club):
    await find(club.ann, anywhere=True)
    await find(club.bob)
    await ready(club.ann, club.bob)
    assert {seat.name for seat in (await club.table()).seats} == {"Ann", "Bob"}


async def test_nobody_is_matched_with_themselves(club):
    await club.ann.dm_slash("find", game="cubirds", players=3)
    await find(club.ann, anywhere=True, players=3)
    await club.bob.dm_slash("find", game="cubirds", players=3)
    await club.wait(1)
    assert not is_asked(club.bob)


async def test_someone_whom_the_bot_cannot_dm_is_told_and_not_queued(club):
    club.ann.close_dms()
    assert "I can't DM you" in text(await find(club.ann, anywhere=True))
    assert not await club.rows("SELECT * FROM requests")


async def test_dms_closed_in_the_queue_lose_the_request(club):
    panel = await find(club.ann, anywhere=True)
    club.ann.close_dms()
    await club.bob.dm_slash("find", game="cubirds")
    await club.wait(0.1)
    await club.wait(1)
    assert "I can't DM you" in text(panel)
    assert "keep your place" in told(club.bob)


async def test_nobody_is_dealt_a_slow_game_that_they_would_never_hear_of(club):
    one, other = await strangers(club, *NAMES[:2])
    await find(one, anywhere=True, pace="slow")
    one.close_dms()
    await find(other, anywhere=True, pace="slow")
    await club.wait(2)
    assert not await tables_of(one)
    assert "Your request has ended" in text(club.pings(one.channel)[-1])
    assert len(await requests_of(other)) == 1


async def test_closing_dms_just_before_the_deal_does_not_stop_the_clock(club):
    people = await strangers(club, *NAMES[:2])
    for person in people:
        await find(person, anywhere=True, pace="slow")
    people[0].close_dms()
    await club.wait(2)
    (table,) = await tables_of(people[1])
    for _ in range(12):
        if table.unopposed is None and table.waits_for(people[1].id):
            await club.move_by_taps(table, club.good_move(table))
        elif table.unopposed is None:
            await club.wait(25 * 60 * MINUTE)
        table = await club.services.store.load(table.id)
    assert table.unopposed == table.seat_of(people[1].id)


async def test_it_always_has_a_clock_and_hints(club):
    people = await strangers(club, *NAMES[:2])
    assert "always has a clock" in text(await find(people[0], anywhere=True, pace="none"))
    table = await matched(people, anywhere=True)
    host = club.at(table, table.host)
    assert "Hints stay on" in text(await host.dm_slash("hint", allow=False))


async def test_a_chat_without_the_bot_can_only_look_anywhere(club):
    with guests.guest_chat(club):
        assert "only look anywhere" in text(await find(club.ann))
        menu = await club.ann.tap(await club.ann.slash("help"), "Find a game")
        assert labels(menu) == ["Look anywhere"]
        await club.ann.tap(menu, "Look anywhere")
    (request,) = await requests_of(club.ann)
    assert (request.anywhere, request.venue) == (True, None)


@pytest.mark.parametrize("ended", [False, True])
async def test_being_forgotten_leaves_the_others_their_game(club, ended):
    people = await strangers(club, *NAMES)
    table = await matched(people, about_to_win(3), anywhere=True)
    if ended:
        await club.win_at_once(club.at(table, 0))
    await forget(people[0], people[0].channel)
    table = await club.services.store.load(table.id)
    assert (table.is_open, len(table.user_ids)) == (not ended, 2)


async def test_the_operator_can_turn_it_off(club):
    people = await strangers(club, *NAMES[:2])
    table = await matched(people, about_to_win(), anywhere=True)
    await club.ann.dm_slash("find", game="cubirds")
    await find(club.bob, anywhere=True, pace="slow")
    await club.restart(find_anywhere=False)
    await club.wait(0.1)
    assert "turned off" in told(club.ann)
    assert [each.anywhere for each in await requests_of(club.bob)] == [False]
    assert "turned off" in text(await find(club.cat, anywhere=True))
    assert "turned off" in text(await club.cat.dm_slash("find", game="cubirds"))
    assert labels(await club.cat.tap(await club.cat.slash("help"), "Find a game")) == ["Look here"]
    await club.win_at_once(club.at(table, 0))
    await press(people[0], people[0].hand, "rematch")
    assert "turned off" in text(await press(people[1], people[1].hand, "rematch"))
    assert not await tables_of(people[0])
