"""Requests in a server: making one, seeing others', and where the match opens."""

import discord
import pytest
import sqlalchemy as sa

from bot.storage.schema import ratings
from bot.times import DAY, MINUTE
from tests.harness import faults
from tests.harness.club import labels, text
from tests.harness.finding import (
    find,
    has,
    is_asked,
    matched,
    play_out,
    ready,
    requests_of,
    tables_of,
    tap,
    told,
)
from tests.harness.ladder import press


async def open_tables(person, channel=None):
    return await person.tap(await person.slash("help", channel), "Open tables")


async def rate(club, **shown):
    for name, rating in shown.items():
        person = next(each for each in club.people if each.name.lower() == name)
        ladder = {"guild_id": club.guild.id, "game": "cubirds", "season": 1, "user_id": person.id}
        row = {**ladder, "mu": 25 + (rating - 1500) / 40, "sigma": 3, "games": 9}
        await club.services.database.write(sa.insert(ratings).values(row))


async def test_two_requests_become_a_rated_game_once_both_are_ready(club, either_database):
    ann, bob = club.ann, club.bob
    panel = await find(ann)
    assert panel.is_ephemeral
    assert "I'm looking" in text(panel)
    assert (club.messages(), ann.dms) == ([], [])
    await find(bob)
    assert has(panel, "find-ready")
    await ready(ann)
    assert "You are ready" in told(ann)
    assert not await tables_of(ann)
    await ready(bob)
    table = await club.table()
    assert (table.rated, table.pace, {*table.user_ids}) == (True, "live", {ann.id, bob.id})
    assert f"has begun in <#{club.channel.id}>" in text(panel)
    assert {ann.id, bob.id} in [{*each.ping_user_ids} for each in club.messages()]
    assert ann.dms == [ann.hand]
    assert not await requests_of(ann)
    assert (await play_out(club, table)).status == "finished"
    assert not await club.rows("SELECT * FROM incidents")


async def test_a_new_player_needs_only_taps(club):
    menu = await club.ann.tap(await club.ann.slash("help"), "Find a game")
    menu = await club.ann.tap(menu, "Players", values=["5"])
    menu = await club.ann.tap(menu, "Game", values=["1"])
    menu = await club.ann.tap(menu, "Players", values=["2"])
    menu = await club.ann.tap(menu, "Pace", values=["2"])
    assert "**Astrobirdz** · 2 players · Slow" in text(await club.ann.tap(menu, "Look here"))
    listed = await open_tables(club.bob)
    assert "Ann · **Astrobirdz** · 2 players · Slow" in text(listed)
    await tap(club.bob, listed, "find-join")
    table = await club.table()
    assert (table.game, table.pace, table.status) == ("astrobirdz", "slow", "playing")


@pytest.mark.parametrize("other", [{"game": "astrobirdz"}, {"pace": "blitz"}, {"players": 3}])
async def test_only_requests_for_the_same_game_meet(club, other):
    await find(club.ann)
    await find(club.bob, **other)
    assert not is_asked(club.ann)


async def test_a_request_holds_no_channel_and_a_lone_game_makes_way(club):
    await find(club.ann)
    await club.ann.slash("play", game="cubirds", computers=1)
    await find(club.bob)
    await ready(club.ann, club.bob)
    alone, together = await tables_of(club.ann)
    assert (alone.venue.channel_lost, together.channel_id) == ("needed", club.channel.id)


@pytest.mark.parametrize(("pace", "life"), [("live", 30 * MINUTE), ("slow", 7 * DAY)])
async def test_a_request_lapses_and_its_owner_is_told_once(club, pace, life):
    await find(club.ann, pace=pace)
    await club.wait(life - 5)
    assert (len(await requests_of(club.ann)), club.ann.dms) == (1, [])
    await club.wait(10)
    await club.restart(60)
    (news,) = club.ann.dms
    assert "I found nobody in time" in text(news)
    assert labels(news) == ["Find a game"]
    await club.wait(2 * DAY)
    assert not await club.rows("SELECT * FROM requests")


async def test_games_lists_requests_and_stops_one(club):
    await find(club.ann)
    await find(club.ann, game="astrobirdz", pace="slow")
    listed = await club.ann.slash("games")
    assert labels(listed) == ["1. Stop looking", "2. Stop looking"]
    assert "has ended" in text(await club.ann.tap(listed, "1. Stop"))
    assert [each.wanted.game for each in await requests_of(club.ann)] == ["astrobirdz"]
    await find(club.bob)
    assert (club.ann.dms, club.bob.dms) == ([], [])


async def test_a_person_has_five_requests_and_a_repeat_is_not_another(club):
    for pace in ("live", "live", "blitz", "slow", "postal", "none"):
        await find(club.ann, pace=pace)
    assert "5 requests at once" in text(await find(club.ann, players=3))
    assert "I'm looking" in text(await find(club.ann))
    assert len(await requests_of(club.ann)) == 5


async def test_too_many_players_for_the_game_are_refused(club):
    assert "CuBirds is for 2 to 5 players" in text(await find(club.ann, players=6))
    assert not await requests_of(club.ann)


async def test_a_fitting_lobby_is_offered_first(club):
    other = club.guild.create_text_channel("other")
    await club.cat.slash("play", other, game="cubirds")
    offer = await find(club.ann)
    assert f"CuBirds in <#{other.id}>" in text(offer)
    assert not await requests_of(club.ann)
    assert "You have a seat" in text(await club.ann.tap(offer, "Join"))
    assert (await club.table(other)).user_ids == [club.cat.id, club.ann.id]
    assert "I'm looking" in text(await club.bob.tap(await find(club.bob), "Look for others"))


@pytest.mark.parametrize("why", ["locked", "hidden", "pace", "game", "removed"])
async def test_a_lobby_that_is_not_for_them_is_not_offered(club, why):
    other = club.guild.create_text_channel("other")
    await club.cat.slash("play", other, game="astrobirdz" if why == "game" else "cubirds")
    manage = await club.cat.tap(club.board(other), "Manage")
    if why == "locked":
        await club.cat.tap(manage, "Lock")
    elif why == "hidden":
        await faults.hide(club, other, club.ann)
    elif why == "removed":
        await club.ann.tap(club.board(other), "Join")
        manage = await club.cat.tap(club.board(other), "Manage")
        await club.cat.tap(manage, "Remove", values=[str(club.ann.id)])
    assert "I'm looking" in text(await find(club.ann, pace="slow" if why == "pace" else "live"))


async def test_the_closest_rating_is_chosen_and_waiting_widens(club):
    dan = club.person("Dan")
    await rate(club, ann=1200, bob=1650, cat=1500, dan=1900)
    for person in (club.ann, club.bob, dan):
        await find(person, pace="slow")
    assert not await club.rows("SELECT * FROM tables")
    await find(club.cat, pace="slow")
    assert {*(await club.table()).user_ids} == {club.bob.id, club.cat.id}
    await club.wait(70 * MINUTE)
    assert not await tables_of(dan)
    await club.wait(10 * MINUTE)
    assert {*(await tables_of(dan))[0].user_ids} == {club.ann.id, dan.id}


@pytest.mark.parametrize("who", ["bob", "cat"])
async def test_a_tap_on_someone_gets_them_whatever_the_ratings(club, who):
    await rate(club, ann=2100, bob=1500, cat=1500)
    await find(club.ann, pace="slow")
    await find(club.bob, pace="slow")
    joiner = getattr(club, who)
    await tap(joiner, await open_tables(joiner), "find-join")
    assert {*(await club.table()).user_ids} == {club.ann.id, joiner.id}


async def test_join_works_from_a_channel_where_nobody_may_play(club):
    rules = club.guild.create_text_channel("rules")
    await club.services.guilds.change(club.guild.id, channels=(club.channel.id,))
    await faults.deny_person(club, rules, club.bob, "send_messages")
    await find(club.ann, pace="slow")
    await tap(club.bob, await open_tables(club.bob, rules), "find-join")
    assert {*(await club.table()).user_ids} == {club.ann.id, club.bob.id}


async def test_asking_again_renews_a_request(club):
    await find(club.ann)
    (first,) = await requests_of(club.ann)
    await club.wait(25 * MINUTE)
    await club.services.guilds.change(club.guild.id, call_role=1)
    assert "Call players" in labels(await find(club.ann))
    await club.wait(25 * MINUTE)
    assert [each.id for each in await requests_of(club.ann)] == [first.id]


async def test_a_request_in_a_private_channel_is_hidden_and_is_played_where_all_can_view(club):
    secret = club.guild.create_text_channel("secret")
    await faults.hide(club, secret, club.bob)
    await find(club.ann, secret, pace="slow")
    (request,) = await requests_of(club.ann)
    listed = await open_tables(club.bob)
    assert "Ann" not in text(listed)
    assert "no longer open" in text(await club.bob.press(listed, f"bt:find-join:{request.id}"))
    await find(club.bob, pace="slow")
    assert (await tables_of(club.ann))[0].channel_id == club.channel.id
    assert club.messages(secret) == []


async def a_thread(club):
    channel = club.env.bot.get_channel(club.channel.id)
    made = await channel.create_thread(name="talk", type=discord.ChannelType.public_thread)
    await club.env.settle()
    return club.channel.threads[0], made


@pytest.mark.parametrize("why", ["muted", "voice", "locked"])
async def test_nobody_is_put_where_they_cannot_play(club, why):
    if why == "locked":
        where, thread = await a_thread(club)
    else:
        make = club.guild.create_voice_channel if why == "voice" else club.guild.create_text_channel
        where, denied = make("other"), "connect" if why == "voice" else "send_messages"
        await faults.deny_person(club, where, club.bob, denied)
    await find(club.ann, where, pace="slow")
    if why == "locked":
        await thread.edit(locked=True)
    await find(club.bob, pace="slow")
    assert (await tables_of(club.ann))[0].channel_id == club.channel.id


async def test_a_request_in_a_thread_is_played_there(club):
    where, _ = await a_thread(club)
    await find(club.ann, where, pace="slow")
    await find(club.bob, pace="slow")
    assert (await tables_of(club.ann))[0].channel_id == where.id


async def test_someone_who_cannot_write_there_can_only_look_anywhere(club):
    menu = await club.ann.tap(await club.ann.slash("help"), "Find a game")
    await faults.deny_person(club, club.channel, club.ann, "send_messages")
    assert "where we can both write" in text(await club.ann.tap(menu, "Look here"))


async def test_people_with_no_channel_in_common_are_not_asked_until_one_moves(club):
    hers, his = map(club.guild.create_text_channel, ("hers", "his"))
    await faults.hide(club, hers, club.bob)
    await faults.hide(club, his, club.ann)
    await find(club.ann, hers)
    await find(club.bob, his)
    calls = len(club.env.http_requests)
    await club.wait(5 * MINUTE)
    assert len(club.env.http_requests) == calls
    assert (club.ann.dms, club.bob.dms) == ([], [])
    await find(club.bob)
    assert [is_asked(club.ann), is_asked(club.bob)] == [True, True]


async def test_a_taken_channel_gives_a_thread_or_else_a_game_by_dm(club):
    people = [club.person(name) for name in ("Dan", "Eve", "Fay", "Gus")]
    await club.start()
    table = await matched(people[:2])
    assert (table.channel_id, table.rated) == (club.channel.threads[0].id, True)
    faults.deny(club, "create_public_threads")
    table = await matched(people[2:])
    assert (table.venue.channel_lost, len(club.channel.threads)) == ("no_thread", 1)
    assert (await play_out(club, table)).status == "finished"


async def test_the_servers_settings_apply(club):
    admin, kept = club.person("Admin", manage_guild=True), club.guild.create_text_channel("kept")
    panel = await admin.slash("settings")
    await press(admin, panel, "set-pace", ["postal"])
    for switch in ("0:1", "1:0", "2:0"):
        await admin.press(panel, f"bt:set-switch:{switch}")
    await find(club.ann)
    await press(admin, panel, "set-channels", [str(kept.id)])
    assert "keeps games to certain channels" in text(await find(club.bob))
    await find(club.bob, kept)
    (table,) = await tables_of(club.ann)
    assert (table.pace, table.rated, table.has_hints) == ("postal", False, False)
    assert table.venue.parent_id == kept.id
