"""What is forgotten stays forgotten, what is private stays private, and nothing open is pruned."""

from unittest.mock import patch

import pytest

from bot.times import DAY, HOUR, MINUTE
from tests.harness import daily
from tests.harness.club import controls, labels, text
from tests.harness.cup import Cup
from tests.harness.faults import delete_channel, deny, hide
from tests.harness.guests import guest_chat
from tests.harness.ladder import beat, forget, press, resign
from tests.harness.positions import about_to_win, astrobirdz, cubirds

DIGEST = '"digests":["'


async def stored(club, table):
    return "".join(row.details for row in await club.rows(f"SELECT details FROM {table}"))


@pytest.mark.parametrize("pace", ["live", "slow"])
async def test_no_later_request_names_someone_forgotten_and_the_winner_is_told(club, pace):
    zed = club.person("Zedekiah")
    await club.start(about_to_win(), [zed, club.bob], pace=pace)
    question, sent = await zed.slash("forget-me"), len(club.env.http_requests)
    club.env.inject_error("POST", f"/channels/{club.bob.dm.id}/messages", status=503)
    await zed.tap(question, "Forget me")
    await club.wait(3 * MINUTE)
    assert "Zedekiah" not in str([request.json for request in club.env.http_requests[sent:]])
    assert "Zedekiah" not in str(list(map(text, [*club.messages(), *club.bob.dms, *zed.dms])))
    assert "You won" in text(club.bob.hand)


async def test_forget_me_does_not_undo_a_removal_from_a_lobby(club):
    lobby = await club.ann.slash("play", game="cubirds")
    await club.bob.tap(lobby, "Join")
    await press(club.ann, await club.ann.tap(lobby, "Manage"), "remove", [str(club.bob.id)])
    await forget(club.bob)
    await club.restart()
    assert "can't sit" in text(await club.bob.tap(lobby, "Join"))
    assert str(club.bob.id) not in await stored(club, "tables")
    await club.cat.tap(lobby, "Join")
    assert DIGEST in await stored(club, "tables")
    await club.ann.slash("stop")
    assert DIGEST not in await stored(club, "tables")


async def test_forget_me_does_not_undo_a_removal_from_a_tournament(club):
    cup = await Cup(club).create()
    panel = await cup.press(cup.organiser, "manage")
    await press(cup.organiser, panel, "cup-remove", [str(club.ann.id)])
    await club.restart()
    assert [ping.ping_user_ids for ping in club.pings()] == [[club.ann.id]]
    await forget(club.ann)
    assert "removed you" in text(await cup.press(club.ann, "enter"))
    assert str(club.ann.id) not in await stored(club, "tournaments")
    assert DIGEST in await stored(club, "tournaments")
    await club.wait(30 * DAY)
    assert DIGEST not in await stored(club, "tournaments")


async def test_a_tournament_is_hidden_from_those_who_cannot_view_its_channel(club):
    cup = await Cup(club, club.guild.create_text_channel("members")).create()
    eve = club.person("Eve", manage_events=True)
    seen_earlier = await eve.slash("tournament standings")
    assert "Ann" in text(seen_earlier)
    await hide(club, cup.channel, eve)
    for command in ("standings", "cancel"):
        assert "no tournament here" in text(await eve.slash(f"tournament {command}"))
    for label in ("Enter", "Manage", "Begin"):
        assert "can't view" in text(await eve.tap(seen_earlier, label))
    await cup.begin()
    await cup.play_out()
    assert "no tournament here" in text(await eve.slash("tournament standings"))
    assert "Final standings" in text(await club.ann.slash("tournament standings"))


async def test_a_table_is_hidden_from_a_moderator_who_cannot_view_its_channel(club):
    private, eve = club.guild.create_text_channel("members"), club.person("Eve", manage_guild=True)
    await hide(club, private, eve)
    table = await club.start(astrobirdz(), channel=private)
    assert not controls(await eve.slash("moderate tables"))
    await resign(club.ann, private)
    assert "can't view" in await eve.refused("moderate record", result=str(table.id))
    assert "Ann" in text(await eve.slash("leaderboard", game="astrobirdz"))


@pytest.mark.parametrize("place", ["channel", "thread", "thread opened by hand", "tournament"])
async def test_a_result_is_hidden_from_a_moderator_who_cannot_view_its_channel(club, place):
    await club.restart(keep_games_days=1)
    private, eve = club.guild.create_text_channel("members"), club.person("Eve", manage_guild=True)
    await hide(club, private, eve)
    if place == "tournament":
        cup = await Cup(club, private).create(rounds=1)
        await cup.begin()
        await cup.play_out()
    elif place == "channel":
        await club.start(about_to_win(), channel=private)
        await club.win_at_once(club.ann)
    else:
        await club.cat.slash("play", private, game="cubirds", thread=True)
        if place == "thread opened by hand":
            await club.cat.slash("stop", private.threads[0])
            await club.start(about_to_win(), channel=private.threads[0])
        else:
            await club.bob.tap(club.board(private.threads[0]), "Join")
            with club.dealing(about_to_win()):
                await club.cat.tap(club.board(private.threads[0]), "Start")
        await club.win_at_once(club.at(await club.table(private.threads[0]), 0))
    ((secret,),) = await club.rows("SELECT DISTINCT table_id FROM results")
    await beat(club, club.person("Una"), club.person("Vic"))
    for thread in private.threads:
        await delete_channel(club, thread)
    await club.wait(3 * DAY)  # The tables are pruned, and the results stay.
    export = await eve.slash("moderate export")
    rows = club.env.backend.cdn.get(export.attachments[0]["url"]).decode()
    assert ("Una" in rows, str(secret) in rows) == (True, False)
    assert "left out" in text(export)
    (suggested,) = await eve.suggestions("moderate void", "result")
    assert suggested != str(secret)
    assert "can't view" in await eve.refused("moderate void", result=str(secret))
    insider = club.person("Ivy", manage_guild=True)
    assert str(secret) in await insider.suggestions("moderate void", "result")
    reply = await insider.slash("moderate void", result=str(secret))
    is_final = place == "tournament"  # The event has been pruned too.
    assert reply.is_ephemeral and ("too old" in text(reply)) == is_final
    assert ("Ivy voided" in text(club.messages(private)[-1])) != is_final
    assert not any("Ivy voided" in text(each) for each in club.messages())


@pytest.mark.parametrize("status", ["playing", "finished"])
async def test_the_void_of_a_pruned_game_in_a_kept_event_is_told_only_in_its_channel(club, status):
    await club.restart(keep_games_days=1)
    private, ivy = club.guild.create_text_channel("members"), club.person("Ivy", manage_guild=True)
    await hide(club, private, club.person("Eve"))
    cup = await Cup(club, private).create(rounds=2, round_days=3)
    await cup.begin()
    (table,) = await cup.tables()
    await cup.play_round()
    await cup.wait(3 * DAY + HOUR)
    if status == "finished":
        await cup.play_round()
    assert await club.rows(f"SELECT id FROM tables WHERE id = {table.id}") == []
    sent = len(club.env.http_requests)
    reply = await ivy.slash("moderate void", result=str(table.id))
    await cup.wait(MINUTE)
    event = await cup.stored()
    assert (event.status, event.voids, reply.is_ephemeral) == (status, 1, True)
    assert sum("Ivy voided" in text(each) for each in club.messages(private)) == 1
    writes = [each.path for each in club.env.http_requests[sent:] if each.method != "GET"]
    assert {path.split("/")[2] for path in writes if "/channels/" in path} == {str(private.id)}
    assert club.messages() == []


@pytest.mark.parametrize("dms", ["open", "closed", "turned off"])
async def test_an_entrant_who_loses_sight_of_the_channel_is_dealt_no_more_games(club, dms):
    cup = await Cup(club, club.guild.create_text_channel("members")).create(5)
    if dms == "turned off":
        await club.ann.slash("preferences", hands="channel")
    if dms == "closed":
        club.ann.close_dms()
    await hide(club, cup.channel, club.ann)
    await cup.begin()
    await hide(club, cup.channel, club.bob)
    await cup.play_round()
    await club.restart()
    seated = [user_id for table in await cup.tables() for user_id in table.user_ids]
    assert len(seated) == 2 and not {club.ann.id, club.bob.id} & {*seated}
    told = [sum("withdrawn you" in text(dm) for dm in each.dms) for each in (club.ann, club.bob)]
    assert told == [dms == "open", 1]
    assert len(club.ann.dms) == told[0]


async def test_an_entrant_is_told_each_time_and_a_kicked_one_is_withdrawn_too(club):
    cup = await Cup(club, club.guild.create_text_channel("members")).create(6, rounds=4)
    await hide(club, cup.channel, club.ann)
    club.guild.remove_member(club.bob.member)
    await cup.begin()
    assert club.bob.id not in [each for table in await cup.tables() for each in table.user_ids]
    await hide(club, cup.channel, club.ann, hidden=False)
    assert "You are in" in text(await cup.press(club.ann, "enter"))
    await hide(club, cup.channel, club.ann)
    await cup.play_round()
    assert sum("withdrawn you" in text(dm) for dm in club.ann.dms) == 2


async def test_hiding_a_tournaments_channel_wins_no_title(club):
    cup = await Cup(club, club.guild.create_text_channel("cup")).create(4, rounds=3)
    await cup.begin()
    for person in cup.entrants[1:]:
        await hide(club, cup.channel, person)
    await cup.play_round()
    assert "too few entrants can view" in text(cup.posts[-1])
    assert await club.rows("SELECT * FROM titles") == []


async def test_the_last_rival_cancels_no_tournament_by_leaving_the_server(club):
    cup = await Cup(club, club.guild.create_text_channel("cup")).create(3, rounds=3)
    await hide(club, cup.channel, club.person("Eve"))
    await cup.begin()
    await club.cat.tap(await cup.press(club.cat, "withdraw"), "Withdraw me")
    club.guild.remove_member(club.bob.member)
    await cup.play_round()
    assert (await cup.stored()).status == "finished"


async def test_accepting_a_challenge_deals_nobody_who_has_lost_sight_of_its_channel(club):
    private = club.guild.create_text_channel("members")
    lobby = await club.ann.slash("challenge", private, member=club.bob.member, game="cubirds")
    await hide(club, private, club.ann)
    assert "Nothing was dealt" in text(await club.bob.tap(lobby, "Accept"))
    assert (await club.table(private)).match is None


async def test_begin_counts_only_entrants_who_can_view_the_channel(club):
    cup = await Cup(club, club.guild.create_text_channel("cup")).create(3)
    await hide(club, cup.channel, club.bob)
    assert "this one has 2" in text(await cup.begin())
    assert "Bob" not in cup.text and "Begin" in labels(cup.message)


@pytest.mark.parametrize("how", ["outside", "removed"])
async def test_a_forgotten_entrants_id_leaves_a_finished_tournament(club, how):
    cup = await Cup(club, club.guild.create_text_channel("members")).create(5, rounds=1)
    if how == "outside":
        await hide(club, cup.channel, club.ann)
    else:
        panel = await cup.press(cup.organiser, "manage")
        await press(cup.organiser, panel, "cup-remove", [str(club.ann.id)])
    await cup.begin()
    await cup.play_out()
    assert str(club.ann.id) in str(await club.rows("SELECT posts FROM tournaments"))
    await forget(club.ann)
    rows = await club.rows("SELECT details, posts FROM tournaments")
    assert str(club.ann.id) not in str(list(map(tuple, rows)))


async def test_stats_name_a_tournament_only_to_those_who_can_view_its_channel(club):
    private, eve = club.guild.create_text_channel("members"), club.person("Eve")
    await hide(club, private, eve)
    cup = await Cup(club, private).create(4, rounds=1, name="Staff Cup")
    await cup.begin()
    await cup.play_out()
    outside = text(await eve.slash("stats", member=club.ann.member))
    assert "1 tournament title" in outside and "Staff Cup" not in outside
    assert "Staff Cup" in text(await club.cat.slash("stats", member=club.ann.member))
    await delete_channel(club, private)
    assert "Staff Cup" not in text(await eve.slash("stats", member=club.ann.member))


async def test_a_lobby_deals_nobody_who_has_lost_sight_of_its_channel(club):
    private = club.guild.create_text_channel("members")
    await club.ann.slash("play", private, game="cubirds", pace="slow")
    await club.bob.tap(club.board(private), "Join")
    await hide(club, private, club.bob)
    await club.cat.tap(club.board(private), "Join")
    assert "Nothing was dealt" in text(await club.ann.tap(club.board(private), "Start"))
    await club.ann.tap(club.board(private), "Start")
    table = await club.table(private)
    assert (table.status, table.user_ids) == ("playing", [club.ann.id, club.cat.id])
    assert club.bob.dms == []


@pytest.mark.parametrize("fate", ["shut", "deleted"])
async def test_a_void_that_cannot_go_where_it_was_played_is_announced_without_names(club, fate):
    await club.restart(keep_games_days=1)
    old, eve = club.guild.create_text_channel("old"), club.person("Eve", administrator=True)
    table = await club.start(about_to_win(), channel=old)
    await club.win_at_once(club.ann)
    await club.wait(3 * DAY)
    if fate == "deleted":
        await delete_channel(club, old)
    else:
        deny(club, "send_messages", old)
    assert "Ann" in text(await eve.slash("moderate void", result=str(table.id)))
    assert list(map(text, club.messages())) == ["Eve voided a game of CuBirds."]


async def test_pruning_a_server_that_the_bot_left_spares_a_guest_game(club):
    await club.restart()  # This sets pruning by the simulated clock.
    with guest_chat(club, "server"):
        table, guilds = await club.start(astrobirdz()), club.services.guilds
        await guilds.enrol(table.guild_id)
        with patch.object(guilds, "_now", lambda: club.services.now() - 30 * DAY):
            await guilds.set_member(table.guild_id, False)
        await club.wait(11 * MINUTE)
        assert not await club.rows(f"SELECT * FROM guilds WHERE id = {table.guild_id}")
        assert "Your turn" in text(await club.ann.tap(club.board(), "My hand"))


async def test_a_quiet_bot_too_drops_the_digest_of_someone_who_shared(club):
    await beat(club, club.ann, club.bob)
    await club.ann.tap(await club.ann.slash("leaderboard", game="cubirds"), "Share")
    assert await club.rows("SELECT * FROM marks")
    await club.restart(HOUR)
    await club.wait(DAY)
    assert not await club.rows("SELECT * FROM marks")


async def test_a_daily_result_goes_with_its_attempt(club):
    await club.restart(keep_games_days=1)
    await daily.morning(club)
    await daily.finish(club, club.ann)
    assert await club.rows("SELECT * FROM results")
    await club.wait(4 * DAY)
    assert await club.rows("SELECT day FROM daily_attempts UNION SELECT id FROM results") == []


async def test_a_waiting_hand_and_the_thread_of_a_slow_game_lose_a_forgotten_name(club):
    zed = club.person("Zedekiah")
    await zed.slash("play", game="cubirds", thread=True, pace="slow")
    (thread,) = club.channel.threads
    for person in (club.ann, club.bob):
        await person.tap(club.board(thread), "Join")
    with club.dealing(cubirds(("robin owl", "duck owl", "parrot owl"))):
        await zed.tap(club.board(thread), "Start")
    await club.wait(2 * HOUR)
    assert "Zedekiah" in text(club.bob.hand)
    await forget(zed)
    assert "Zedekiah" not in text(club.bob.hand) + club.channel.threads[0].name


async def test_a_rematch_is_offered_after_a_third_player_has_been_forgotten(club):
    await club.start(about_to_win(3), pace="slow")
    await club.win_at_once(club.ann)
    await club.wait(2 * HOUR)
    await forget(club.cat)
    await club.ann.tap(club.ann.hand, "Rematch")
    assert "offers a rematch" in text(club.bob.dms[-1])


async def test_rematch_buttons_are_there_only_while_they_can_work(club):
    await beat(club, *club.people)
    for person in (club.ann, club.bob):
        await person.tap(club.board(), "Rematch")
    await forget(club.cat)
    await club.ann.tap(club.board(), "Start without the rest")
    await forget(club.ann)
    assert (await club.table()).status == "finished"
    assert "Rematch" not in labels(club.bob.hand)


async def test_no_rematch_reaches_someone_who_has_lost_sight_of_the_channel(club):
    private = club.guild.create_text_channel("members")
    await club.start(about_to_win(3), channel=private)
    await club.win_at_once(club.ann)
    await hide(club, private, club.cat)
    assert "can't view" in text(await club.cat.tap(club.cat.hand, "Rematch"))
    await club.ann.tap(club.board(private), "Rematch")
    assert not any("offers a rematch" in text(each) for each in club.cat.dms)
    await club.bob.tap(club.board(private), "Rematch")
    assert (await club.table(private)).user_ids == [club.ann.id, club.bob.id]


async def test_only_an_administrator_reaches_a_game_whose_channel_was_deleted(club):
    private, eve = club.guild.create_text_channel("members"), club.person("Eve", manage_guild=True)
    ada = club.person("Ada", administrator=True)
    await hide(club, private, eve)
    table = await club.start(about_to_win(), channel=private)
    await delete_channel(club, private)
    assert "Ann, Bob" not in text(await eve.slash("moderate tables"))
    assert "Ann, Bob" in text(await ada.slash("moderate tables"))
    await club.win_at_once(club.ann)
    assert "can't view" in await eve.refused("moderate record", result=str(table.id))
    assert (await ada.slash("moderate record", result=str(table.id))).attachments
