"""Quick rated games, and the check that ratings add up."""

from itertools import groupby

from bot.club.ratings import Rating, rate
from tests.support.positions import about_to_win


async def beat(club, winner, *losers):
    await club.start(about_to_win(1 + len(losers)), [winner, *losers])
    await club.win_at_once(winner)


async def assert_ratings_follow_from_results(club):
    ratings = {}
    results = await club.rows("SELECT * FROM results WHERE season IS NOT NULL ORDER BY id")
    for _, game in groupby(results, lambda row: row.table_id):
        rows = list(game)
        keys = [(row.guild_id, row.game, row.season, row.user_id) for row in rows]
        after = rate([ratings.get(key, Rating()) for key in keys], [row.place for row in rows])
        assert [row.rating for row in rows] == [rating.shown for rating in after]
        ratings |= zip(keys, after, strict=True)
    assert ratings
    assert {row[:4]: row[4:] for row in await club.rows("SELECT * FROM ratings")} == ratings
