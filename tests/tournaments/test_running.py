"""Tournaments through the real cogs, from the sign-up to the title."""

import pytest

from bot.tables.model import Seat
from bot.times import DAY, HOUR, MINUTE
from bot.tournaments import entries
from bot.tournaments import standings as ranking
from bot.tournaments.policy import BANKS
from cogs.tables.board import board_draft
from tests.harness import simulator
from tests.harness.club import controls, text
from tests.harness.cup import Cup
from tests.harness.ladder import assert_ratings_follow_from_results, press, resign


async def test_a_tournament_runs_from_sign_up_to_title(club, either_database):
    cup = await Cup(club).create(4, name="Winter cup")
    sign_up = cup.message.id
    assert all(person.name in cup.text for person in cup.entrants)
    await cup.begin()
    assert "Round 1 of 3" in cup.text
    for table, thread in zip(await cup.tables(), cup.threads, strict=True):
        assert (table.channel_id, table.rated, table.options.hints) == (thread.id, True, False)
        assert thread.name.startswith("Round 1")
        assert all(seat.name in thread.name for seat in table.seats)
        assert f"<#{thread.id}>" in cup.text
    await cup.play_round()
    await club.restart(60)
    assert "Round 2 of 3" in cup.text
    await cup.play_out()

    standings, end = cup.posts
    assert (standings.id, len(cup.threads), cup.actions) == (sign_up, 6, [])
    assert "**1.** Ann · **3** (1)" in text(standings)
    assert f"<@{club.ann.id}> is the champion" in end.content
    assert [each["filename"] for each in end.attachments] == ["standings.png"]
    assert "Player 4" in text(await press(club.bob, end, "cup-page"))
    assert "🏆 Winter cup" in text(await club.bob.slash("stats", member=club.ann.member))
    assert "title" not in text(await club.bob.slash("stats"))
    await assert_ratings_follow_from_results(club)
    assert not await club.rows("SELECT * FROM jobs WHERE kind LIKE 'tournament%'")


@pytest.mark.long
async def test_a_match_is_the_games_own_series_and_casual_where_ratings_are_off(club):
    await club.services.guilds.change(club.guild.id, ratings=False)
    cup = await Cup(club).create(game="astrobirdz", pace="blitz")
    await cup.press(cup.organiser, "begin")
    (table,) = await cup.tables()
    assert (table.options.game, table.rated, table.pace) == ({"hands": 3}, False, "blitz")
    assert "has a bye" in cup.text
    player, thread = club.at(table, table.to_act), cup.threads[0]
    for command in ("stop", "pause"):
        assert "no votes" in await player.refused(command, channel=thread)
    await player.refused("hint")
    assert "tournament" in await club.at(table, table.host).refused(
        "hint", channel=thread, allow=True
    )


@pytest.mark.long
async def test_only_organisers_create_begin_remove_and_cancel(club):
    assert "Manage Events" in await club.ann.refused("tournament create", game="cubirds")
    assert "no tournament here" in await club.ann.refused("tournament standings")
    cup = await Cup(club).create(2)
    before = await cup.stored()
    assert "needs 3 entrants" in text(await cup.begin())
    assert "already has an event" in await cup.organiser.refused(
        "tournament create", game="cubirds"
    )
    assert "already in" in text(await cup.press(club.ann, "enter"))
    assert "not in this" in text(await cup.press(club.cat, "withdraw"))
    assert "Manage Events" in await club.ann.refused("tournament cancel")
    own = await club.ann.slash("tournament standings")
    for action in ("begin:{}", "manage:{}", "remove:{}:0", "cancel:{}:1"):
        reply = await club.ann.press(own, f"bt:cup-{action.format(before.id)}")
        assert "Manage Events" in text(reply)
    assert await cup.stored() == before
    await cup.press(club.ann, "withdraw")
    assert "Ann" not in cup.text


@pytest.mark.long
async def test_a_name_is_only_ever_text(club):
    name = "@everyone <@1> **x** [a](http://b.c)\n# " + "y" * 35
    cup = await Cup(club).create(name=name, rounds=1)
    await cup.begin()
    await cup.play_out()
    winners = ranking.champions(await cup.stored())
    stats = await cup.entrants[winners[0]].slash("stats")
    for message in (*cup.posts, stats):
        said = text(message)
        assert "y" * 35 in said
        assert not any(part in said for part in ("@everyone", "<@1>", "**x**", "](", "\n#"))


@pytest.mark.long
async def test_late_entry_until_halfway_and_withdrawal_at_any_time(club):
    cup, dan, eve = await Cup(club).create(4), club.person("Dan"), club.person("Eve")
    await cup.begin()
    assert "from the next round" in text(await cup.press(dan, "enter"))
    await press(club.bob, await cup.press(club.bob, "withdraw"), "cup-withdraw")
    assert all(table.is_open for table in await cup.tables())
    await cup.play_round()
    seated = {user_id for table in await cup.tables() for user_id in table.user_ids}
    assert seated == {person.id for person in (*cup.entrants, dan)} - {club.bob.id}
    assert "cup-enter" not in cup.actions
    late = await eve.press(cup.message, f"bt:cup-enter:{(await cup.stored()).id}")
    assert "past halfway" in text(late)


@pytest.mark.long
async def test_resigning_loses_one_game_and_no_more(club):
    cup = await Cup(club).create(4)
    await cup.begin()
    await resign(club.ann, cup.threads[0])
    stored = await cup.stored()
    assert (stored.active, ranking.points(stored)[0]) == ([0, 1, 2, 3], 0)
    assert len(stored.undecided) == 1


@pytest.mark.long
async def test_an_organiser_removes_an_entrant_who_then_cannot_win(club):
    cup = await Cup(club).create(4, rounds=2)
    await cup.begin()
    await cup.play_round()
    panel = await cup.press(cup.organiser, "manage")
    await press(cup.organiser, panel, "cup-remove", [str(club.ann.id)])
    assert "removed you" in text(
        await club.ann.press(cup.message, f"bt:cup-enter:{(await cup.stored()).id}")
    )
    last = ranking.standings(await cup.play_out())[-1]
    assert (last.entrant, last.points) == (0, 2)
    assert club.ann.id not in [row.user_id for row in await club.rows("SELECT * FROM titles")]


@pytest.mark.long
async def test_cancelling_asks_first_and_leaves_games_to_be_played_out(club):
    cup = await Cup(club).create()
    await cup.begin()
    question = await cup.organiser.slash("tournament cancel")
    assert (await cup.stored()).is_open
    await press(cup.organiser, question, "cup-cancel")
    await cup.play_round()
    assert [table.status for table in await cup.tables()] == ["finished"]
    assert (len(cup.threads), cup.actions) == (1, [])
    assert all("cancelled" in text(message) for message in cup.posts)
    assert not await club.rows("SELECT * FROM titles")
    assert "is open" in text(await cup.organiser.slash("tournament create", game="cubirds"))


@pytest.mark.long
async def test_a_no_show_loses_and_is_withdrawn(club):
    cup = await Cup(club).create(rounds=2)
    await cup.press(cup.organiser, "begin")
    (table,) = await cup.tables()
    absent = table.to_act
    await club.wait(3 * MINUTE)
    assert "you lose, and are withdrawn" in text(club.at(table, absent).hand)
    await club.play(1, cup.threads[0])
    await club.wait(3 * MINUTE)
    stored = await cup.stored()
    (first,) = stored.rounds[0].pairings
    assert (first.points[absent], first.points[1 - absent]) == (0, 2)
    assert stored.entrants[first.players[absent]].out == "no_show"
    assert (len(stored.rounds), len(stored.active)) == (2, 2)
    assert "did not show up" in cup.text


@pytest.mark.long
async def test_when_neither_shows_up_both_lose_and_too_few_are_left(club):
    cup = await Cup(club).create()
    await cup.press(cup.organiser, "begin")
    for _ in range(3):
        await club.wait(3 * MINUTE)
    stored = await cup.stored()
    assert (stored.status, stored.rounds[0].pairings[0].points) == ("finished", (0, 0))
    assert "no champion" in cup.posts[-1].content
    assert not await club.rows("SELECT * FROM results")


@pytest.mark.long
async def test_whoever_empties_their_own_bank_loses_and_the_picture_says_so(club, monkeypatch):
    cup = await Cup(club).create(pace="blitz", rounds=1)
    monkeypatch.setitem(BANKS, "blitz", 3 * MINUTE)
    with club.dealing():
        await cup.press(cup.organiser, "begin")
    (table,), (thread,) = await cup.tables(), cup.threads
    slower, warned = table.to_act, False
    assert text(club.board(thread)).count("3:00") == 2
    while table.is_open:
        warned |= "loses on time" in text(club.at(table, slower).hand)
        await club.wait(50 if table.to_act == slower else 20)
        if (table := await club.table(thread)).is_open:
            last = table.turns
            while table.turns == last:  # never flocking, so that nobody wins
                legal = table.match.legal
                await club.move_by_command(
                    table, "no-flock" if "no-flock" in legal else legal[0], thread
                )
                table = await club.table(thread)
    assert (table.result.ending, table.result.winners) == ("time_limit", (1 - slower,))
    assert table.policy.used[slower] == pytest.approx(3 * MINUTE, abs=2)
    assert warned and "won on time" in text(club.board(thread))
    picture = board_draft(table, club.deps.uis).embeds[0].picture
    assert picture.draw.args[-1] == ((1 - slower, ""), (slower, "out of time"))
    assert (await cup.stored()).rounds[0].pairings[0].points[slower] == 0
    await assert_ratings_follow_from_results(club)


@pytest.mark.long
async def test_an_outage_is_nobodys_time(club):
    cup = await Cup(club).create(pace="slow")
    await cup.press(cup.organiser, "begin")
    (before,) = await cup.tables()
    await club.wait(HOUR)
    await club.restart(5 * HOUR)
    await club.restart()
    after = await club.play(1, cup.threads[0])
    assert after.policy.used[before.to_act] == pytest.approx(HOUR, abs=MINUTE)


@pytest.mark.long
async def test_a_bank_does_not_run_out_while_the_bot_is_away(club):
    cup = await Cup(club).create()
    await cup.press(cup.organiser, "begin")
    await club.restart(DAY)
    (table,) = await cup.tables()
    assert table.is_open
    assert table.policy.ends_at - club.services.now() == pytest.approx(45 * MINUTE, abs=60)


@pytest.mark.long
async def test_a_full_field_fits_discords_messages(club):
    await club.restart(tables_per_server=1)  # a benchmark opens all 32
    cup = await Cup(club).create([], name="@" * 80)

    users = [club.env.create_user(f"user{number}") for number in range(63)]

    def filled(tournament):
        for user in users:
            tournament = entries.enter(tournament, Seat("@" * 32, user.id, handle="_" * 32))
        return tournament

    with simulator.as_bot(club.env):
        await club.services.tournaments.change((await cup.stored()).id, filled)
    await cup.press(club.bob, "enter")
    assert "full" in text(await cup.press(club.ann, "enter"))
    assert len(controls(await cup.press(cup.organiser, "manage"))) == 4
    await cup.begin()
    assert "Page 4 of 4" in text(await club.bob.slash("tournament standings"))
    assert "Page 2 of 4" in text(await cup.press(club.ann, "page"))
    assert "Round 1 of 6" in cup.text
