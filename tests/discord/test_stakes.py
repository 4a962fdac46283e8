"""Rated and casual games, votes, resigning, and what keeps a ladder honest."""

import json

import pytest
import sqlalchemy as sa

from bot.ratings.rating import Rating, rate
from bot.storage.schema import results
from bot.times import DAY
from cogs.tables.details import record_file
from tests.harness.club import controls, text
from tests.harness.ladder import assert_ratings_follow_from_results, beat, call, press, resign
from tests.harness.positions import about_to_win, cubirds


async def ratings(club):
    return [seat.rating for seat in (await club.table()).seats]


@pytest.mark.parametrize(
    ("options", "word"), [({}, "Rated"), ({"rated": False}, "Casual"), ({"hints": True}, "Casual")]
)
async def test_the_stakes_show_in_the_lobby_on_the_table_and_at_the_end(club, options, word):
    lobby = await club.ann.slash("play", game="cubirds", **options)
    assert word in text(lobby)
    await press(club.bob, lobby, "join")
    with club.dealing(about_to_win()):
        await press(club.ann, lobby, "start")
    assert word in text(club.board())
    await club.win_at_once(club.ann)
    assert word in text(club.board())
    assert any(await ratings(club)) == (word == "Rated")


async def test_a_game_that_cannot_be_rated_is_refused_as_rated(club):
    assert "not both" in await club.ann.refused("play", game="cubirds", rated=True, hints=True)
    assert "never rated" in await club.ann.refused("play", game="cubirds", rated=True, computers=1)


async def test_a_hint_or_a_setting_cannot_cancel_a_loss(club):
    admin = club.person("Admin", manage_guild=True, manage_messages=True)
    table = await club.start(cubirds(), [admin, club.bob])
    assert "rated" in await admin.refused("hint", allow=True)
    offer = await admin.press(admin.hand, f"bt:hint:{table.id}:{table.step}")
    await press(admin, offer, "go-casual")
    assert call(club).ping_user_ids == [club.bob.id]
    await press(club.bob, call(club), "vote", which=1)
    assert "refused" in text(await press(admin, await admin.slash("hint"), "go-casual"))
    await press(admin, await admin.slash("settings"), "set-switch", which=2)
    assert "Your vote is in" in text(await admin.slash("stop"))
    await resign(admin)
    assert (await ratings(club))[0] == (1500, 1395)


async def test_going_casual_takes_everyone(club):
    await club.start(about_to_win())
    await press(club.ann, await club.ann.slash("hint"), "go-casual")
    assert "don't have a seat" in text(await press(club.cat, call(club), "vote"))
    await club.restart()
    await press(club.bob, call(club), "vote")
    assert (call(club), "Casual" in text(club.board())) == (None, True)
    await club.ann.slash("hint")
    assert (await club.table()).hint
    await resign(club.bob)
    assert not await club.rows("SELECT * FROM ratings")


async def test_a_pause_is_agreed_and_anyone_resumes_it_with_notice(club):
    await club.cat.slash("preferences", hands="channel")
    await club.start("cubirds", club.people)
    await club.ann.slash("pause")
    for person in (club.bob, club.cat):
        await press(person, call(club), "vote")
    await club.wait(DAY / 2)
    table = await club.table()
    assert "paused" in await club.at(table, table.to_act).refused("cubirds draw")
    assert "Only its players" in await club.person("Zed").refused("stop")
    await press(club.bob, club.board(), "resume")
    assert "Bob resumed" in " ".join(map(text, club.ann.dms))
    assert call(club).ping_user_ids == [club.cat.id]
    assert (await club.play(1, by_taps=False)).turns == 1
    assert "resumed" not in " ".join(map(text, [*club.ann.dms, *club.messages()]))


async def test_resigning_asks_once_and_the_other_wins_at_once_and_is_told(club):
    await club.start("cubirds")
    await club.play(6)
    await press(club.bob, await club.bob.slash("leave"), "resign", which=1)
    assert (await club.table()).is_open
    before = club.ann.hand.id
    await resign(club.bob)
    assert ("You won" in club.ann.hand.content, club.ann.hand.id != before) == (True, True)
    assert await ratings(club) == [(1500, 1605), (1500, 1395)]


async def test_a_winner_with_no_dms_is_told_in_the_channel(club):
    club.ann.close_dms()
    await club.start(cubirds())
    await resign(club.bob)
    assert call(club).ping_user_ids == [club.ann.id]


async def test_when_the_autopilot_wins_for_a_leaver_everything_names_the_best_still_there(club):
    collections = ("3 duck 2 owl", "magpie", "2 magpie")
    await club.start(cubirds(("2 robin 2 owl toucan", "duck", "parrot"), collections=collections))
    await resign(club.ann)
    assert "Cat won, as the best-placed" in text(club.board())
    assert ["You won" in person.hand.content for person in club.people] == [False, False, True]
    assert ["1 win " in text(await p.slash("stats")) for p in club.people] == [False, False, True]
    first, second, third = (after for _, after in await ratings(club))
    assert first < 1500 < third
    assert first < second < third
    record = json.loads(record_file(await club.table())[1])
    assert record["result"] == {"winners": [2], "ending": "played"}
    assert record["moves"][-1] == "flock owl"


async def test_an_accomplice_who_leaves_at_the_deal_gives_nothing(club, either_database):
    for _ in range(5):
        await club.start(cubirds())
        await resign(club.bob)
    assert "nobody gains" in text(club.board())
    board = text(await club.ann.slash("leaderboard", game="cubirds"))
    assert "**1.** Ann · **1500** · 5 games" in board
    assert "**2.** Bob" in board
    await assert_ratings_follow_from_results(club)


async def test_after_ten_rated_games_in_a_day_a_pair_plays_casually(club, either_database):
    await beat(club, club.bob, club.ann)
    played = [row._asdict() for row in await club.services.database.read(sa.select(results))]
    for number in range(1, 9):  # as results of tables since pruned
        for row in played:
            copy = {**row, "table_id": number, "id": -2 * number - row["seat"]}
            await club.services.database.write(sa.insert(results).values(copy))
    other = club.guild.create_text_channel("other")
    assert (await club.start(cubirds(), channel=other, pace="none")).rated, "under way, it counts"
    assert not (await club.start(about_to_win())).rated
    assert "10 rated games" in text(club.board())
    await club.win_at_once(club.ann)
    assert (await club.start(about_to_win(), [club.ann, club.cat])).rated
    await club.win_at_once(club.ann)
    await club.wait(DAY)
    assert (await club.start(cubirds())).rated


@pytest.mark.parametrize("players", [2, 3])
async def test_someone_forgotten_in_mid_game_loses_at_their_own_rating(club, players):
    await beat(club, club.bob, club.person("Dev"))
    await club.start("cubirds", club.people[:players])
    await club.play(3 * players, by_taps=False)
    await press(club.bob, await club.bob.slash("forget-me"), "forget")
    if players == 3:
        await resign(club.cat)
    ((games,),) = await club.rows("SELECT games FROM ratings WHERE user_id < 0")
    assert games == 2
    strangers = rate([Rating()] * players, range(players))[0].shown
    assert (await ratings(club))[0][1] > strangers, "more than for beating those at 1500"
    await assert_ratings_follow_from_results(club)


async def test_a_held_up_game_reminds_and_then_offers_the_win_by_dm(club):
    await club.start(cubirds(), pace="none")
    await club.wait(2 * DAY)
    assert "may take the win" in club.ann.dms[-1].content
    await club.wait(DAY)
    (offer,) = (message for message in club.bob.dms if not message.embeds)
    await press(club.bob, offer, "win")
    assert (await ratings(club))[0] == (1500, 1395)
    assert all(message.embeds for message in (*club.ann.dms, *club.bob.dms))


async def test_a_missed_turn_is_told_as_the_autopilots(club):
    await club.start(cubirds(("2 robin owl toucan", "duck")))
    await club.wait(180)
    assert "autopilot made your last move. Miss one more" in text(club.ann.hand)


async def test_a_rematch_follows_the_settings_of_its_day(club):
    panel = await club.person("Admin", manage_guild=True).slash("settings")
    for switch, options in ((1, {"hints": True}), (2, {})):
        await club.start(about_to_win(), **options)
        await club.win_at_once(club.ann)
        await press(club.people[-1], panel, "set-switch", which=switch)
        with club.dealing(about_to_win()):
            for person in (club.ann, club.bob):
                await press(person, club.board(), "rematch")
        assert not any(":hint:" in each["custom_id"] for each in controls(club.ann.hand))
        assert "Casual" in text(club.board())
        await club.win_at_once(club.ann)
        assert await ratings(club) == [None, None]
