from datetime import UTC, datetime

import pytest
import sqlalchemy as sa

from bot.ratings.seasons import next_end
from bot.storage.schema import results
from bot.times import MINUTE
from tests.harness.club import text
from tests.harness.faults import deny
from tests.harness.ladder import beat, press


def utc(*date):
    return datetime(*date, tzinfo=UTC).timestamp()


@pytest.mark.parametrize(
    ("length", "now", "end"),
    [
        ("monthly", (2027, 1, 31, 23, 59), (2027, 2, 1)),
        ("monthly", (2027, 2, 1), (2027, 3, 1)),
        ("monthly", (2027, 12, 15), (2028, 1, 1)),
        ("quarterly", (2027, 3, 31), (2027, 4, 1)),
        ("quarterly", (2027, 4, 1), (2027, 7, 1)),
        ("quarterly", (2027, 11, 5), (2028, 1, 1)),
    ],
)
def test_seasons_follow_the_calendar(length, now, end):
    assert next_end(length, utc(*now)) == utc(*end)


def podiums(club):
    return [text(m) for m in club.messages() if "is over!" in (m.content or "")]


async def end_season(admin):
    question = await press(admin, await admin.slash("settings"), "season-ask")
    custom_id = question.components[0]["components"][0]["custom_id"]
    for _ in range(2):
        await admin.press(question, custom_id)


async def test_a_season_ends_with_its_podium_and_stays_on_view(club, either_database):
    admin = club.person("Admin", manage_guild=True)
    await beat(club, club.ann, club.bob)
    await end_season(admin)
    (podium,) = podiums(club)
    assert "🥇 Ann" in podium
    assert "🥈 Bob" in podium
    assert (await press(club.cat, club.messages()[-1], "ladder")).is_ephemeral
    await beat(club, club.cat, club.bob)
    current = await club.bob.slash("leaderboard", game="cubirds")
    assert "Ann" not in text(current)
    past = text(await club.bob.slash("leaderboard", game="cubirds", season=1))
    assert ("Ann" in past, "Cat" in past) == (True, False)
    assert text(await press(club.bob, current, "ladder")) == past
    assert "has not begun" in await club.bob.refused("leaderboard", game="cubirds", season=3)
    assert "Season 1: place 2 of 2" in text(await club.bob.slash("stats"))


async def test_a_monthly_season_ends_by_itself_unless_it_is_empty(club, either_database):
    admin = club.person("Admin", manage_guild=True)

    async def to_the_months_end():
        now = club.services.now()
        await club.restart(next_end("monthly", now) - now + 1)
        return (await club.services.guilds.settings(club.guild.id)).season, len(podiums(club))

    await press(admin, await admin.slash("settings"), "set-seasons", ["monthly"])
    await beat(club, club.ann, club.bob)
    assert "This season ends" in text(await admin.slash("leaderboard", game="cubirds"))
    assert await to_the_months_end() == (2, 1)
    assert await to_the_months_end() == (2, 1)
    await beat(club, club.ann, club.bob)
    await press(admin, await admin.slash("settings"), "set-seasons", ["manual"])
    assert await to_the_months_end() == (2, 1)


async def test_a_podium_waits_for_a_channel_that_is_shut(club):
    admin = club.person("Admin", manage_guild=True)
    deny(club, "send_messages")
    panel = await admin.slash("settings")
    assert "can't post" in text(await press(admin, panel, "set-seasons", ["monthly"]))
    await end_season(admin)
    assert podiums(club) == []
    deny(club, None)
    await club.wait(10 * MINUTE)
    assert len(podiums(club)) == 1


async def test_the_leaderboard_is_shared_to_the_channel(club):
    await beat(club, club.ann, club.bob)
    board = await club.cat.slash("leaderboard", game="cubirds")
    shared = await press(club.cat, board, "ladder-share")
    assert (shared.is_ephemeral, shared.embeds, shared.components) == (False, board.embeds, [])


async def test_the_rating_chart_starts_from_1500(club):
    await beat(club, club.ann, club.bob)
    stats = await club.services.standings.stats(club.bob.id, "cubirds", club.guild.id, 1)
    assert stats.ratings == [1500, (await club.table()).seats[1].rating[1]]
    assert "from 1500 to" in (await club.bob.slash("stats")).attachments[0]["description"]


async def test_a_long_season_is_charted_from_1500_to_its_latest_game(club, either_database):
    own = {"user_id": 1, "guild_id": 1, "game": "cubirds", "season": 1, "seat": 0, "place": 0}
    rows = [{**own, "table_id": number, "rating": 1500 + number} for number in range(1, 601)]
    await club.services.database.write(sa.insert(results).values(rows))
    stats = await club.services.standings.stats(1, "cubirds", 1, 1)
    assert (stats.ratings, stats.rated_games) == ([*range(1500, 2101, 3)], 600)


async def test_the_chart_has_only_this_seasons_standing_results_in_order(club, either_database):
    own = {"user_id": 1, "guild_id": 1, "game": "cubirds", "seat": 0, "place": 0, "voided": False}
    games = [(100, 2, 1490), (9, 2, 1510), (8, 1, 1700), (10, 2, 1520), (11, None, None)]
    rows = [{**own, "id": n, "table_id": n, "season": s, "rating": r} for n, s, r in games]
    rows.append({**rows[0], "id": 12, "table_id": 12, "voided": True})
    await club.services.database.write(sa.insert(results).values(rows))
    stats = await club.services.standings.stats(1, "cubirds", 1, 2)
    assert (stats.games, stats.rated_games, stats.ratings) == (5, 3, [1500, 1510, 1520, 1490])
