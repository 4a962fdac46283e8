"""A refused message goes in a plainer form or by another way, and what worked is remembered."""

from unittest.mock import patch

import pytest

from bot.times import HOUR, MINUTE
from cogs.delivery.transport import Transport
from tests.harness import daily, simulator
from tests.harness.club import controls, labels, text
from tests.harness.contract import message_of
from tests.harness.cup import Cup
from tests.harness.positions import about_to_win, astrobirdz, cubirds
from tests.harness.refusing import NAME, kinds_of_call, refusing
from tests.harness.touring import every_command, press_everything


def slow(club, call, seconds):
    return simulator.interfering(club.env, kinds_of_call(club)[call], seconds=seconds)


def dms_opened(club):
    return sum(request.path == "/users/@me/channels" for request in club.env.http_requests)


async def test_the_form_that_worked_is_remembered_and_the_code_is_logged_once(club, caplog):
    with refusing(club, "upload", 400001) as refused:
        await club.start("cubirds")
        await club.play(6)
        learning = len(refused)
        await club.play(8)
    assert len(refused) == learning
    assert "Your hand" in club.ann.hand.content
    (line,) = (each for each in caplog.messages if "400001" in each)
    assert "Uploads are limited" in line
    await club.wait(2 * MINUTE)
    await club.play(2)
    assert club.board().attachments and club.ann.hand.attachments


async def test_a_refused_name_is_left_out_of_the_table_and_the_hands(club):
    with refusing(club, "name", 200000, 400):
        await club.start(cubirds(), [club.person(NAME), club.bob])
        await club.play(1)
    assert all("**Player 1**" in each.content for each in (club.board(), club.bob.hand))
    assert "Your turn" in club.bob.hand.content


async def test_an_answer_that_no_form_gets_through_says_so(club):
    def is_rules(_, __, body, ___):
        return "flock" in str(body)

    with simulator.interfering(club.env, is_rules, (400, 200000)):
        assert "error 200000" in text(await club.cat.slash("rules", game="cubirds"))


@pytest.mark.parametrize("text_only", [False, True])
async def test_every_page_can_do_without_a_refused_name(club, text_only):
    rude = club.person(NAME, administrator=True)
    await rude.slash("preferences", text_only=text_only)
    club.people[1], other = rude, club.guild.create_text_channel("other")
    await daily.morning(club)
    _, attempt = await daily.finish(club, rude)
    await club.start(astrobirdz(), [club.cat, rude], other)
    cup = await Cup(club, club.guild.create_text_channel("cup")).create([rude], name=NAME)
    await club.start(astrobirdz(), [rude, club.ann])
    await club.play()
    with refusing(club, "name", 200000, 400) as refused, simulator.new_messages() as made:
        for message in (attempt, club.board(), club.board(other), cup.message):
            await press_everything(rude, message)
        await rude.slash("moderate bar", member=rude.member)
        await every_command(club, rude, "astrobirdz", is_admin=True)
    assert refused
    assert [text(each) for each in made if "error 200000" in text(each)] == []


async def test_a_refused_name_is_left_out_only_of_pages_that_have_it(club):
    rude = club.person(NAME)
    cup = await Cup(club).create()
    with refusing(club, "name", 200000, 400) as refused:
        for _ in range(3):
            assert "**Player**" in text(await rude.slash("stats"))
        (menu, _) = controls(await cup.press(cup.organiser, "manage"))
    assert [option["label"] for option in menu["options"]] == ["Ann", "Bob", "Cat"]
    assert len(refused) == 1


async def test_a_number_stands_for_the_same_entrant_on_every_page(club):
    cup = await Cup(club).create([*club.people[:3], club.person(NAME)], rounds=2)
    await cup.begin()
    panel = await cup.press(cup.organiser, "manage")
    with refusing(club, "name", 200000, 400):
        panel = await cup.organiser.tap(panel, "Remove an entrant", values=[str(club.ann.id)])
        standings = text(await cup.organiser.slash("tournament standings"))
    assert "Player 1 · **0** (0)" in standings.partition("removed")[0].splitlines()[-1]
    first = controls(panel)[0]["options"][0]
    assert (first["label"], first["value"]) == ("Player 2", str(club.bob.id))


async def test_a_table_in_a_thread_is_pointed_to_though_public_replies_are_refused(club):
    with refusing(club, "public reply"):
        reply = await club.ann.slash("play", game="cubirds", thread=True)
    assert f"<#{club.channel.threads[0].id}>" in text(reply)


@pytest.mark.parametrize("call", ["post", "edit", "edit by token", "DM", "DM edit"])
async def test_nobody_who_chose_the_channel_is_dmed(club, call):
    await club.bob.slash("preferences", hands="channel")
    with refusing(club, call):
        await club.start(cubirds())
        await club.play(1, by_taps=False)
        await club.wait(MINUTE)
    assert club.bob.dms == []
    assert [ping.ping_user_ids for ping in club.pings()] == [[club.bob.id]]


async def test_one_refused_name_holds_up_no_table_of_a_tournament(club):
    cup = await Cup(club).create([club.person(NAME), club.ann, club.bob, club.cat], rounds=1)
    with refusing(club, "name", 200001, 400):
        await cup.begin()
    assert sorted(":" in thread.name for thread in cup.threads) == [False, True]
    assert (await cup.play_out()).status == "finished"


@pytest.mark.parametrize(("status", "wait"), [(400, 0), (503, 8 * MINUTE)])
async def test_a_tournament_that_gets_no_threads_is_played_by_dm_and_pings(club, status, wait):
    cup = await Cup(club).create(4, rounds=2)
    with refusing(club, "thread", 160006, status), club.dealing(about_to_win()):
        await cup.begin()
        for _ in range(2):
            await club.wait(wait)
            await cup.play_round()
    assert ((await cup.stored()).status, cup.threads) == ("finished", [])


async def test_slow_threads_bring_a_word_and_hold_up_a_round_for_minutes_at_most(club):
    cup = await Cup(club).create(8, rounds=1, pace="slow")
    with slow(club, "thread", 280):
        await cup.begin()
        await club.wait(20)
        assert "I keep trying" in cup.text
        await club.wait(8 * MINUTE)
    assert (len(await cup.tables()), cup.threads) == (4, [])


async def test_a_thread_is_found_again_though_discord_has_changed_its_name(club):
    cup = await Cup(club).create(rounds=1)
    await club.env.bot.http.start_thread_without_message(
        club.channel.id, name="Round 1 table 1 Ann v Bob", auto_archive_duration=60, type=11
    )
    await cup.begin()
    assert len(cup.threads) == len(await cup.tables()) == 1


async def test_a_table_whose_thread_is_refused_opens_in_the_channel_if_that_is_free(club):
    with refusing(club, "thread", 160006, 400):
        await club.ann.slash("play", game="cubirds", thread=True)
        assert "Join" in labels(club.board())
        assert "error 160006" in await club.bob.refused("play", game="cubirds", thread=True)


async def test_a_slow_thread_brings_a_word_and_is_made_once(club):
    with slow(club, "thread", 280):
        for _ in range(3):
            play = simulator.command_event(
                club.env, club.ann.id, club.channel.id, "play", game="cubirds", thread=True
            )
            (result,) = await simulator.deliver(club.env, play)
            await club.wait(3)
            assert "by itself" in result.response.content
        await club.wait(10 * MINUTE)
    (thread,) = club.channel.threads
    assert "Join" in labels(club.board(thread))


async def test_dms_are_opened_slowly_from_sign_up_and_a_hand_goes_first(club):
    await club.restart(new_dms_per_minute=4)
    await Cup(club, club.guild.create_text_channel("cup")).create(14)
    assert dms_opened(club) == 4
    friends = [club.person("Dev"), club.person("Eve")]
    with simulator.publisher_may_wait(club.env):
        await club.start(cubirds(), friends)
        await club.wait(15)
        assert club.pings()[0].ping_user_ids == [friends[0].id]
        await club.wait(50)
    assert (dms_opened(club), all(each.dms for each in friends)) == (8, True)
    await club.wait(2 * MINUTE)
    assert dms_opened(club) == 16


async def test_quarantined_games_go_on_in_the_channel_and_the_log_says_how_to_appeal(club, caplog):
    with refusing(club, "opening a DM", 20026) as refused:
        await club.start(cubirds(("robin owl", "duck owl", "parrot owl")))
        assert "Your hand" in text(await club.ann.tap(club.pings()[0], "My hand"))
    assert len(refused) == 2
    assert caplog.text.count("https://dis.gd/app-quarantine") == 1
    await club.wait(HOUR)
    await club.start(astrobirdz(), channel=club.guild.create_text_channel("later"))
    assert club.bob.dms


async def test_only_a_first_missed_turn_is_also_pinged(club):
    await club.start("cubirds")
    if (await club.table()).to_act != 0:
        await club.play(1)
    await club.wait(3 * MINUTE)
    (call,) = (each for each in club.messages() if "You missed a turn" in each.content)
    assert call.ping_user_ids == [club.ann.id]
    assert all(words in call.content for words in ("Message Requests", "text_only"))
    assert "Your hand" in text(await club.ann.tap(call, "My hand"))
    while (table := await club.table()).seats[0].on_notice or table.to_act != 0:
        await club.play(1)
    await club.wait(3 * MINUTE)
    assert (await club.table()).seats[0].misses
    posts = (message_of(r) for r in club.env.http_requests if r.method == "POST")
    assert sum("Message Requests" in str(post) for post in posts) == 1


@pytest.mark.parametrize("game", ["cubirds", "astrobirdz"])
@pytest.mark.parametrize("language", ["en", "de", "fr", "es", "pt-BR"])
@pytest.mark.long
async def test_text_only_needs_no_embed_at_the_fullest_table(club, game, language):
    most = club.deps.uis[game].rules.max_players
    people = [club.person(f"{number}{'_*' * 15}x") for number in range(most)]
    table = await club.start(game, people)
    for person in people:
        await person.slash("preferences", text_only=True, language=language)
    start = len(club.env.http_requests)
    while table.is_open and table.turns < 30:
        person = club.at(table, table.to_act)
        details = await person.press(person.hand, f"bt:details:{table.id}")
        assert (person.hand.embeds, details.embeds) == ([], [])
        table = await club.play(1, by_taps=False)
    dms = {f"/channels/{person.dm.id}/messages" for person in people}
    sent = (message_of(r) for r in club.env.http_requests[start:] if r.path in dms)
    assert not any(message["embeds"] for message in sent)


async def test_a_lost_connection_while_making_a_thread_is_still_answered(club):
    with patch.object(Transport, "start_thread", side_effect=ConnectionResetError):
        assert "try again" in await club.ann.refused("play", game="cubirds", thread=True)


async def test_a_game_with_no_thread_pings_again_soon_after_a_permission_returns(club):
    for person in club.people:
        await person.slash("preferences", hands="channel")
    cup = await Cup(club).create(rounds=1, pace="slow")
    club.env.inject_error(
        "POST", f"/channels/{club.channel.id}/messages", status=403, code=50013, times=3
    )
    with refusing(club, "thread", 160006, 400):
        await cup.begin()
    assert not club.pings()
    await club.wait(2 * MINUTE)
    assert club.pings()
