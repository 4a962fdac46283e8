"""Game nights through the real cogs: larger tables, a start time, and every week."""

from datetime import UTC, datetime
from unittest.mock import patch
from zoneinfo import ZoneInfo

import pytest

from bot.errors import StorageError
from bot.times import DAY, HOUR, MINUTE
from bot.tournaments import progress
from bot.tournaments.model import MOST_IN_A_SERVER
from bot.tournaments.standings import points
from tests.harness.club import controls, labels, text
from tests.harness.cup import Cup
from tests.harness.ladder import assert_ratings_follow_from_results, forget, press, resign

long = pytest.mark.long


def mention(person):
    return f"<@{person.id}>"


async def check_in(cup, people):
    await cup.wait_until(cup.starts_at - 30 * MINUTE)
    for person in people:
        assert "checked in" in text(await person.tap(cup.message, "Check in"))


async def play_night(cup, people):
    await check_in(cup, people)
    await cup.wait_until(cup.starts_at)
    return await cup.play_out()


async def test_nine_people_have_a_night_that_runs_itself(club, either_database):
    cup = await Cup(club).schedule(9, 2 * HOUR, seats=4, repeat="weekly")
    first, start = cup.id, f"<t:{cup.starts_at:.0f}:F>"
    assert start in text(cup.reply) and start in cup.text and "Check in" not in labels(cup.message)
    await check_in(cup, [])
    (reminder,) = cup.news
    assert sorted(reminder.mention_user_ids) == sorted(each.id for each in cup.entrants)
    for person in cup.entrants:
        await person.tap(reminder, "Check in")
    assert cup.text.count("✅") == 9
    await cup.wait_until(cup.starts_at)
    assert ("Round 1 of 3" in cup.text, cup.news) == (True, [])
    tables = await cup.tables()
    assert [len(table.seats) for table in tables] == [3, 3, 3]
    for table in tables:
        posted = club.messages(cup.thread_of(table))
        assert {each for post in posted for each in post.mention_user_ids} == {*table.user_ids}
    assert f"<#{tables[0].channel_id}>" in await club.at(tables[0], 0).refused("hand")
    await cup.win(tables[0])
    assert cup.text.count("waits for round 2") == 3
    assert sum(points(await cup.play_out()).values()) == 13.5

    assert "The next night is" in text(next(post for post in cup.posts if post.attachments))
    assert (await cup.follow()).id != first and "Enter" in labels(cup.message)
    season = text(await club.ann.tap(cup.message, "Season table"))
    assert season.count("1 night") == 9
    await assert_ratings_follow_from_results(club)
    assert not any(club.env.backend.channels[t.id].thread_metadata.archived for t in cup.threads)
    await cup.wait(HOUR)
    assert all(club.env.backend.channels[t.id].thread_metadata.archived for t in cup.threads)


async def test_the_time_zone_is_asked_for_once_and_nothing_is_typed_again(club):
    cup, asked = Cup(club), {"day": "tomorrow", "time": "8pm", "name": "**Owls**", "seats": 3}
    await cup.create([], "astrobirdz", rounds=2, pace="blitz", repeat="weekly", **asked)
    assert (cup.id, "Which time zone" in text(cup.reply)) == (None, True)
    done = await cup.organiser.tap(cup.reply, "Asia", values=["Asia/Tokyo"])
    night = await cup.follow()
    assert (night.game, night.name, night.pace) == ("astrobirdz", "**Owls**", "blitz")
    assert (night.seats, night.length, night.kind) == (3, 2, "weekly")
    assert datetime.fromtimestamp(cup.starts_at, UTC).hour == 11 and "Asia/Tokyo" in text(done)
    again = await cup.organiser.slash("tournament create", game="cubirds", day="Monday", time="20h")
    assert "begins by itself" in text(again)
    admin = club.person("Admin", manage_guild=True)
    assert "America/New_York" in await admin.suggestions("settings", "time_zone", "new y")
    assert "`America/New_York`" in text(await admin.slash("settings", time_zone="new york"))
    days = await cup.organiser.suggestions("tournament create", "day", "fri")
    assert {datetime.fromisoformat(each).weekday() for each in days} == {4}


@pytest.mark.parametrize(
    ("options", "why"),
    [
        ({"seats": 6}, "seats 5 at most"),
        ({"day": "tomorrow"}, "Give a `time`"),
        ({"time": "8"}, "morning or evening"),
        ({"time": "00:00"}, "has passed"),
        ({"repeat": "weekly"}, "needs a `time`"),
        ({"round_days": 7, "pace": "live"}, "slow or postal"),
        ({"round_days": 7, "repeat": "weekly"}, "not both"),
    ],
)
async def test_what_makes_no_sense_is_refused_with_the_reason(club, options, why):
    await club.services.guilds.change(club.guild.id, time_zone="UTC")
    cup = await Cup(club).create([], **options)
    assert (why in text(cup.reply), cup.id) == (True, None)


@long
async def test_whoever_has_not_checked_in_is_left_out_and_may_enter_late(club):
    cup = await Cup(club).schedule(4, HOUR)
    await check_in(cup, cup.entrants[1:])
    await cup.wait_until(cup.starts_at)
    stored, (news,) = await cup.stored(), cup.news
    resting = cup.entrants[stored.rounds[0].bye]
    assert f"{mention(resting)} has a bye" in news.content
    assert sorted(news.mention_user_ids) == sorted([resting.id, club.ann.id])
    assert "from the next round" in text(await club.ann.tap(news, "Enter"))
    await cup.play_round()
    assert club.ann.id in [each for table in await cup.tables() for each in table.user_ids]


@long
async def test_a_slow_event_begins_with_everyone_even_after_an_outage(club):
    cup = await Cup(club).schedule(4, HOUR, pace="slow")
    await club.restart(DAY)
    assert len(await cup.tables()) == 2


@long
@pytest.mark.parametrize(("outage", "still_in"), [(12 * MINUTE, 3), (HOUR, 0)])
async def test_an_outage_over_the_start_puts_it_off(club, outage, still_in):
    cup = await Cup(club).schedule(4, HOUR)
    await check_in(cup, cup.entrants[:3])
    await cup.wait_until(cup.starts_at - 5 * MINUTE)
    await club.restart(outage)
    (news,) = cup.news
    assert "put off" in news.content and len(news.mention_user_ids) == 4
    assert cup.text.count("✅") == still_in
    for person in cup.entrants:
        await person.tap(news, "Check in")
    await cup.wait(10 * MINUTE)
    assert len(await cup.tables()) == 2


@long
async def test_a_night_lost_to_an_outage_is_cancelled_and_the_next_is_posted(club):
    cup = await Cup(club).schedule(3, HOUR, repeat="weekly")
    await club.restart(10 * DAY)
    assert "I was offline" in text(cup.news[0]) and len(cup.news[0].mention_user_ids) == 3
    was = cup.starts_at
    assert (await cup.follow()).weekly.too_few_before == 0
    assert cup.starts_at == pytest.approx(was + 14 * DAY, abs=HOUR)


@long
async def test_weekly_nights_keep_their_hour_until_three_in_a_row_draw_too_few(club):
    now = datetime.fromtimestamp(club.services.now(), UTC)
    await club.restart((datetime(now.year + 1, 3, 1, tzinfo=UTC) - now).total_seconds())
    cup = await Cup(club).schedule(2, 18 * HOUR, repeat="weekly", rounds=1)
    starts = []
    for week in range(6):
        starts.append(cup.starts_at)
        await play_night(cup, club.people[:3] if week == 2 else [club.ann])
        assert bool(await cup.follow()) == (week < 5)
    assert (
        len({datetime.fromtimestamp(each, ZoneInfo("Europe/Paris")).time() for each in starts}) == 1
    )
    assert starts[-1] - starts[0] == 35 * DAY - HOUR
    assert "three in a row" in text(cup.posts[-1])


@long
async def test_an_organiser_skips_a_week_or_ends_the_series(club):
    cup = await Cup(club).schedule(3, HOUR, repeat="weekly")
    await cup.organiser.tap(await cup.organiser.slash("tournament cancel"), "Only this week")
    assert "called off this week" in text(cup.news[0]) and await cup.follow()
    await cup.organiser.tap(await cup.organiser.slash("tournament cancel"), "Cancel every week")
    assert await cup.follow() is None


@long
async def test_the_season_table_adds_up_nights_and_outlasts_them(club):
    await club.restart(keep_games_days=1)
    cup = await Cup(club).schedule([], HOUR, repeat="weekly", rounds=1, seats=3)
    totals, people = dict.fromkeys(("Ann", "Bob", "Cat"), 0), club.people[:3]
    for _ in range(2):
        night = await play_night(cup, people)
        for entrant, scored in points(night).items():
            totals[night.entrants[entrant].seat.name] += float(scored)
        assert "Final standings" in text(
            await club.ann.slash("tournament standings", cup.threads[-1])
        )
        await cup.organiser.tap(await cup.organiser.slash("tournament cancel"), "Cancel every week")
        await cup.schedule([], 7 * DAY, repeat="weekly", rounds=1, seats=3)
    assert len(await club.rows("SELECT id FROM tournaments")) == 3
    table = text(await club.ann.tap(cup.message, "Season table"))
    assert all(f"{name} · **{total:g}** · 2 nights" in table for name, total in totals.items())
    await forget(club.cat, club.channel)
    assert text(await club.ann.tap(cup.message, "Season table")).count("2 nights") == 2
    assert len(await club.rows("SELECT * FROM night_scores")) == 4
    admin = club.person("Admin", manage_guild=True)
    await admin.press(await admin.slash("settings"), "bt:season:1")
    assert "No night has finished" in text(await club.ann.tap(cup.message, "Season table"))


@long
async def test_a_player_who_leaves_a_table_of_four_is_last_and_the_rest_play_on(club):
    cup = await Cup(club).create(4, seats=4, rounds=2)
    await cup.begin()
    (table,) = await cup.tables()
    await resign(club.at(table, 3), cup.threads[0])
    assert (await cup.tables())[0].is_open
    await cup.win(table)
    stored = await cup.stored()
    assert stored.rounds[0].pairings[0].points[::3] == (6, 0)
    assert len(stored.rounds[1].pairings[0].players) == 4


@long
async def test_going_first_is_shared_out_at_a_larger_table(club):
    cup = await Cup(club).create(3, seats=3)
    await cup.press(cup.organiser, "begin")
    for _ in range(3):
        (table,) = await cup.tables()
        for seat in (0, 1):
            await resign(club.at(table, seat), cup.thread_of(table))
    assert sorted(each.first for _, each in (await cup.stored()).games()) == [0, 1, 2]


@long
async def test_a_sign_up_deleted_during_an_outage_comes_back(club):
    cup = await Cup(club).schedule(3, 2 * HOUR)
    old = cup.message.id
    await club.restart(meanwhile=lambda: club.env.backend.delete_message(club.channel.id, old))
    assert "Enter" in labels(cup.message)
    assert (await play_night(cup, cup.entrants)).status == "finished"


async def test_a_league_says_that_it_is_being_seated_and_a_restart_seats_it(club):
    league = await Cup(club).create(5, round_days=2, seats=3)
    with patch.object(progress, "next_round", side_effect=StorageError("busy")):
        await league.begin()
    assert "working out who sits where" in league.text
    await club.restart(MINUTE)
    await league.wait(1)
    assert ("Round 1 of 3" in league.text, len(await league.tables())) == (True, 2)


@long
async def test_a_league_opens_rounds_on_its_rhythm_beside_a_game_night(club):
    league = await Cup(club).create(4, round_days=2, name="Ladder", pace="postal")
    await league.begin()
    began, early = club.services.now(), await league.tables()
    night = await Cup(club).schedule(club.people[:3], HOUR, repeat="weekly", rounds=1)
    which = await club.ann.slash("tournament standings")
    assert labels(which) == ["CuBirds night", "Ladder"]
    assert "Round 1 of 3" in text(await club.ann.tap(which, "Ladder"))
    assert "Ladder" in text(await club.ann.slash("tournament standings", league.threads[0]))
    await play_night(night, night.entrants)
    await league.win(early[0])
    assert league.text.count("waits for round 2") == 2 and "next round opens" in league.text
    await league.wait_until(began + 2 * DAY)
    assert len((await league.stored()).undecided) == 3
    await league.play_round()
    for table in await club.services.store.open_in_guild(club.guild.id):
        await resign(club.at(table, 1), league.thread_of(table))
    assert len((await league.stored()).rounds) == 2
    await league.wait_until(began + 4 * DAY)
    stored = await league.play_out()
    assert stored.status == "finished"
    assert len({each.players for _, each in stored.games()}) == 6
    assert len({thread.name for thread in league.threads}) == len(league.threads) == 7


@long
async def test_a_server_holds_a_stated_number_of_events(club):
    organiser = Cup(club).organiser
    for number in range(MOST_IN_A_SERVER + 1):
        channel = club.guild.create_text_channel(f"hall-{number}")
        reply = await organiser.slash("tournament create", channel, game="cubirds")
    assert f"{MOST_IN_A_SERVER} events at once" in text(reply)


async def test_a_forged_answer_about_the_time_zone_makes_no_event(club):
    cup = await Cup(club).create([], day="tomorrow", time="8pm")
    real = controls(cup.reply)[0]["custom_id"]
    for forged in ("bt:cup-zone", f"{real}:1", real.replace(":1200:", ":9999:")):
        await cup.organiser.press(cup.reply, forged, ["UTC"])
    assert "Manage Events" in text(
        await club.ann.press(await club.ann.slash("help"), real, ["UTC"])
    )
    assert await cup.follow() is None
    assert "begins by itself" in text(await press(cup.organiser, cup.reply, "cup-zone", ["UTC"]))


@long
async def test_an_outage_before_the_sign_up_puts_nothing_off(club):
    await club.restart(HOUR)
    cup = await Cup(club).schedule(3, 5 * MINUTE)
    await cup.wait_until(cup.starts_at)
    assert (await cup.stored()).status == "playing"


@long
async def test_beginning_early_is_asked_about_and_leaves_nobody_out(club):
    cup = await Cup(club).schedule(4, HOUR, repeat="weekly", rounds=2)
    await check_in(cup, cup.entrants[1:])
    question = await cup.begin()
    assert (await cup.stored()).status == "sign_up"
    with cup.dealing():
        await cup.organiser.tap(question, "Begin now")
    assert len(await cup.tables()) == 2
    await cup.play_round()
    await cup.organiser.tap(await cup.organiser.slash("tournament cancel"), "Only this week")
    assert sorted(row[0] for row in await club.rows("SELECT points FROM night_scores")) == [
        0,
        0,
        1,
        1,
    ]
