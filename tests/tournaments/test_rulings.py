"""Removals, bars and voids: what they do to an event, and what they cost a moderator in it."""

import pytest

from bot.times import DAY
from bot.tournaments.standings import points
from tests.harness.club import text
from tests.harness.cup import Cup
from tests.harness.ladder import forget, press

pytestmark = pytest.mark.long


async def remove(cup, by, person):
    return await press(by, await cup.press(by, "manage"), "cup-remove", [str(person.id)])


async def title_holders(club):
    return {row.user_id for row in await club.rows("SELECT user_id FROM titles")}


async def test_a_round_does_not_wait_for_a_game_whose_players_are_both_removed(club):
    cup = await Cup(club).create(4, rounds=2)
    await cup.begin()
    stuck, other = await cup.tables()
    for seat in (0, 1):
        await remove(cup, cup.organiser, club.at(stuck, seat))
    await cup.win(other)
    assert len((await cup.stored()).rounds) == 2
    await cup.play_round()
    finished = await cup.stored()
    await cup.win(stuck)
    assert (finished.status, await cup.stored()) == ("finished", finished)


@pytest.mark.parametrize("how", ["remove", "bar", "void"])
async def test_an_entrant_who_rules_against_a_rival_is_asked_and_gives_up_the_title(club, how):
    host = club.person("Host", manage_guild=True)
    cup = await Cup(club).create([host, *club.people[:3]], rounds=2)
    await cup.begin()
    _, rivals = await cup.tables()
    await cup.play_round()
    before, leader = await cup.stored(), club.at(rivals, 0)
    if how == "remove":
        question = await remove(cup, host, leader)
    else:
        named = {"member": leader.member} if how == "bar" else {"result": str(rivals.id)}
        question = await host.slash(f"moderate {how}", **named)
    assert "give up any title" in text(question) and await cup.stored() == before
    assert not await club.rows(
        "SELECT 1 FROM members WHERE barred UNION SELECT 1 FROM results WHERE voided"
    )
    with cup.dealing():
        await host.tap(
            question, {"remove": "Remove them", "bar": "Bar them", "void": "Void it"}[how]
        )
    assert any(f"<@{host.id}> has removed or barred" in each.content for each in cup.news)
    assert "gave up the title" in cup.text
    stored = await cup.play_out()
    assert points(stored)[0] == 2
    assert await title_holders(club) and host.id not in await title_holders(club)


async def test_it_costs_nothing_before_play_or_to_void_ones_own_win(club):
    host = club.person("Host", manage_guild=True)
    cup = await Cup(club).create([host, *club.people[:3], club.person("Dan")], rounds=2)
    assert "is removed" in text(await remove(cup, host, club.ann))
    await cup.begin()
    own, _ = await cup.tables()
    await cup.win(own)
    await host.slash("moderate void", result=str(own.id))
    await host.slash("moderate bar", member=club.person("Eve").member)
    stored = await cup.stored()
    assert (points(stored)[0], stored.entrants[0].gave_up_title) == (0, False)


async def test_entering_after_a_ruling_wins_no_title_even_once_forgotten(club):
    cup = await Cup(club).create(4, rounds=4)
    await cup.begin()
    await remove(cup, cup.organiser, club.ann)
    await forget(cup.organiser, club.channel)
    assert "for no title" in text(await cup.press(cup.organiser, "enter"))
    assert (await cup.stored()).entrants[-1].gave_up_title


async def test_voiding_a_game_after_the_end_moves_the_title(club):
    cup, moderator = await Cup(club).create(4, rounds=1), club.person("Mod", manage_guild=True)
    await cup.begin()
    first, second = await cup.tables()
    await cup.play_out()
    assert await title_holders(club) == {first.user_ids[0], second.user_ids[0]}
    await moderator.slash("moderate void", result=str(first.id))
    standings, end = cup.posts
    assert await title_holders(club) == {second.user_ids[0]}
    assert f"<@{second.user_ids[0]}> is the champion" in end.content and "voided" in text(end)
    assert "Ann · **0**" in text(standings)


async def voided(club):
    return {row.table_id for row in await club.rows("SELECT table_id FROM results WHERE voided")}


async def test_a_pruned_events_results_are_final(club):
    await club.restart(keep_games_days=1)
    cup, moderator = await Cup(club).create(4, rounds=1), club.person("Mod", manage_guild=True)
    await cup.begin()
    first, second = await cup.tables()
    await cup.play_out()
    await club.wait(2.1 * DAY)
    assert await cup.stored() is None
    assert "too old" in await moderator.refused("moderate void", result=str(first.id))
    assert await title_holders(club) == {first.user_ids[0], second.user_ids[0]}
    assert not await voided(club)


async def test_a_pruned_game_of_an_event_that_is_still_kept_can_be_voided(club):
    await club.restart(keep_games_days=1)
    cup = await Cup(club).create(4, rounds=2, round_days=7)
    await cup.begin()
    first, _ = await cup.tables()
    await cup.play_round()
    await club.wait(2.1 * DAY)
    assert await club.services.store.load(first.id) is None
    await club.person("Mod", manage_guild=True).slash("moderate void", result=str(first.id))
    assert await voided(club) == {first.id} and points(await cup.stored())[0] == 0


async def test_a_game_that_outlasted_its_pruned_event_can_be_voided(club):
    await club.restart(keep_games_days=1)
    cup = await Cup(club).create(4, rounds=1, pace="postal")
    await cup.begin()
    first, _ = await cup.tables()
    await cup.organiser.tap(await cup.organiser.slash("tournament cancel"), "Cancel the tournament")
    await club.wait(2.1 * DAY)
    assert await cup.stored() is None
    await cup.win(first)
    await club.person("Mod", manage_guild=True).slash("moderate void", result=str(first.id))
    assert await voided(club) == {first.id}


async def test_a_barred_entrant_is_gone_from_the_sign_up(club):
    cup = await Cup(club).create(3)
    await club.person("Mod", manage_guild=True).slash("moderate bar", member=club.ann.member)
    assert "Ann" not in cup.text and "this one has 2" in text(await cup.begin())


async def test_removing_the_bot_while_it_is_down_cancels_its_events(club):
    cup = await Cup(club).schedule(3, 3600, repeat="weekly")
    await club.restart(meanwhile=lambda: club.env.backend.remove_guild(club.guild.id))
    assert (await cup.stored()).cancelled_because == "channel_gone"
    assert await cup.follow() is None


async def test_an_entrant_stops_no_rivals_game(club):
    host = club.person("Host", manage_messages=True)
    cup = await Cup(club).create([host, *club.people[:3]], rounds=1)
    await cup.begin()
    rivals = next(table for table in await cup.tables() if host.id not in table.user_ids)
    assert "can't stop its games" in await host.refused("stop", channel=cup.thread_of(rivals))
    listing = await host.slash("moderate tables")
    assert "can't stop its games" in text(await press(host, listing, "mod-close", [str(rivals.id)]))


async def test_whoever_gives_up_a_nights_title_gets_no_season_points(club):
    host = club.person("Host", manage_events=True)
    cup = await Cup(club).schedule([host, *club.people[:3]], 600, repeat="weekly", rounds=1)
    await cup.wait_until(cup.starts_at)
    await host.tap(await remove(cup, host, club.cat), "Remove them")
    await cup.play_out()
    scorers = {row.user_id for row in await club.rows("SELECT user_id FROM night_scores")}
    assert scorers == {club.ann.id, club.bob.id}


async def test_voiding_a_game_that_a_night_never_counted_costs_and_changes_nothing(club):
    host = club.person("Host", manage_guild=True)
    cup = await Cup(club).schedule([host, *club.people[:3]], 600, repeat="weekly", rounds=2)
    await cup.wait_until(cup.starts_at)
    await cup.play_round()
    own = next(table for table in await cup.tables() if host.id in table.user_ids)
    await cup.organiser.tap(await cup.organiser.slash("tournament cancel"), "Only this week")
    await cup.win(own)
    before = await cup.stored()
    await host.slash("moderate void", result=str(own.id))
    assert (await voided(club), await cup.stored()) == ({own.id}, before)


async def test_barring_the_seasons_leader_between_nights_moves_nobody_up(club):
    host = club.person("Host", manage_guild=True)
    entrants = [club.ann, host, club.bob, club.cat]
    cup = await Cup(club).schedule(entrants, 600, repeat="weekly", rounds=2)
    await cup.wait_until(cup.starts_at)
    await cup.play_out()
    await cup.follow()
    before = text(await host.tap(cup.message, "Season table"))
    assert "**1.** Ann · **2**" in before
    await host.slash("moderate bar", member=club.ann.member)
    after = text(await host.tap(cup.message, "Season table"))
    assert after == before.replace("Ann", "Player")
