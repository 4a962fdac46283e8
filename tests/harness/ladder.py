"""Quick rated games, and the check that ratings add up."""

from itertools import groupby

from bot.ratings.rating import Placing, Rating, settle
from tests.harness.club import controls, is_page
from tests.harness.positions import about_to_win


async def beat(club, winner, *losers):
    await club.start(about_to_win(1 + len(losers)), [winner, *losers])
    await club.win_at_once(winner)


async def resign(person, channel=None):
    question = await person.slash("leave", channel)
    return await press(person, question, "resign")


async def forget(person, channel=None):
    return await press(person, await person.slash("forget-me", channel), "forget")


async def press(person, message, action, values=None, which=0):
    """One of a message's controls, found by the action in its id."""
    ids = [c["custom_id"] for c in controls(message) if c["custom_id"].split(":")[1] == action]
    return await person.press(message, ids[which], values)


def call(club, channel=None):
    """The channel's one message that asks for an answer, if there is one."""
    plain = [m for m in club.messages(channel) if not is_page(m) and m not in club.pings(channel)]
    return plain[-1] if plain else None


async def assert_ratings_follow_from_results(club, may_be_none=False):
    ratings = {}
    results = await club.rows(
        "SELECT * FROM results WHERE season IS NOT NULL AND NOT voided ORDER BY id"
    )
    for _, game in groupby(results, lambda row: row.table_id):
        rows = list(game)
        keys = [(row.guild_id, row.game, row.season, row.user_id) for row in rows]
        placings = [Placing(row.place, row.gone, row.early) for row in rows]
        after = settle([ratings.get(key, Rating()) for key in keys], placings)
        assert [row.rating for row in rows] == [rating.shown for rating in after]
        ratings |= {key: new for key, new in zip(keys, after, strict=True) if new.games}
    assert may_be_none or await club.rows("SELECT * FROM results WHERE season IS NOT NULL")
    assert {row[:4]: row[4:] for row in await club.rows("SELECT * FROM ratings")} == ratings
