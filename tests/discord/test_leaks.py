"""Finished games leave nothing behind in memory. TEST_GAMES sets how many are played."""

import asyncio
import gc
import os
import sys
from collections import Counter
from functools import lru_cache
from itertools import cycle, islice
from math import inf
from unittest.mock import patch

import discord
import pytest
import sqlalchemy as sa
from cachetools import TTLCache
from pydantic_core import from_json, to_json

from bot.storage.schema import jobs
from bot.times import DAY
from cogs.pictures.sprites import STORE, Sprite
from games.match import Match
from tests.harness import simulator
from tests.harness.club import text
from tests.harness.guests import guest_chat
from tests.harness.ladder import beat
from tests.harness.positions import about_to_win
from tests.harness.visits import PLANS, Visit

GAMES = int(os.environ.get("TEST_GAMES", "100"))
OUR_PACKAGES = ("bot.", "cogs.", "games.")
FROM_LIBRARIES = (
    asyncio.Future,  # tasks too
    asyncio.Lock,
    asyncio.Event,
    discord.Interaction,
    discord.Message,
    discord.File,
)
# These fill with strangers up to a fixed size. Any other store must let go of a finished game.
BOUNDED = {
    "Budget": ["_spent"],
    "DmOpener": ["_opened_at"],
    "PersonCache": ["_known"],
    "Renderer": ["_public"],
    "TableEvents": ["_expendable"],
    "Workers": ["_reviews"],
}


def is_ours(defined):
    return str(defined.__module__).startswith(OUR_PACKAGES)


def watched(kind):
    """Every class of ours but sprites, whose store fills up to a budget of its own."""
    return (is_ours(kind) and kind is not Sprite) or issubclass(kind, FROM_LIBRARIES)


async def census(club, games):
    for _ in range(games):
        await beat(club, club.ann, club.bob)
        await club.wait(61)
        simulator.forget_history(club.env)
    return count_objects()


def count_objects():
    gc.collect()
    alive = Counter(map(type, gc.get_objects()))
    kinds = Counter({kind: count for kind, count in alive.items() if watched(kind)})
    return kinds, sys.getallocatedblocks()


def empty_bounded_caches():
    """Those that keep things for a fixed time lose only what has expired."""
    STORE.clear()
    gc.unfreeze()  # The caches of modules that were imported with the tests are otherwise unseen.
    # Pydantic's cache of 16,384 strings cannot be emptied, so it is filled with others.
    from_json(to_json([str(number) for number in range(200_000)]))
    memoised = type(lru_cache(print))
    for each in gc.get_objects():
        kind = type(each)
        if kind is TTLCache:
            each.expire()
        elif kind is sa.Engine:
            each.clear_compiled_cache()
        elif kind is memoised and is_ours(each) and each.cache_info().maxsize:
            each.cache_clear()
        for name in BOUNDED.get(kind.__name__, ()) if is_ours(kind) else ():
            kept = getattr(each, name)
            assert (getattr(kept, "maxlen", None) or kept.maxsize) < inf
            kept.clear()


async def census_after_visits(club, visits):
    for visit in visits:
        await visit.run()
    await club.wait(DAY)
    for subjects in ("tables", "tournaments"):
        assert not await club.rows(f"SELECT id FROM {subjects} WHERE closed_at IS NULL")
    simulator.forget_history(club.env)
    with simulator.as_bot(club.env):
        empty_bounded_caches()
    return count_objects()


def assert_nothing_grew(before, after):
    (kinds, blocks), (kinds_after, blocks_after) = before, after
    assert kinds_after == kinds
    # One game's table and messages are over 500 blocks; the allowance is for caches filling.
    assert blocks_after - blocks < 3000, f"{blocks} blocks became {blocks_after}"


@pytest.mark.long
async def test_memory_objects_tasks_and_locks_return_to_where_they_were(club):
    """With the same people and deal, not even a cache may grow."""
    assert_nothing_grew(await census(club, 20), await census(club, 60))


@pytest.mark.long
async def test_games_of_every_kind_among_strangers_leave_nothing_behind(club):
    # Years go by, and the job that prunes would drop from memory what should have gone at once.
    await club.services.database.write(sa.delete(jobs))
    hosts = club.guild.create_role("Hosts", permissions=discord.Permissions(manage_events=True))
    visits = (Visit(club, plan, number, hosts) for number, plan in enumerate(cycle(PLANS)))
    before = await census_after_visits(club, islice(visits, len(PLANS)))
    assert_nothing_grew(before, await census_after_visits(club, islice(visits, GAMES)))


async def test_the_census_notices_what_is_kept(club):
    kept = []

    def leaking(kind, name):
        method = getattr(kind, name)

        def keep(self, *args, **kwargs):
            kept.append(self)
            return method(self, *args, **kwargs)

        return patch.object(kind, name, keep)

    before, _ = await census(club, 1)
    with leaking(Match, "play"), leaking(discord.Interaction, "__init__"):
        after, _ = await census(club, 2)
    assert {Match, discord.Interaction} <= set(after - before)


async def test_a_replay_keeps_no_finished_game_whose_messages_are_behind(club):
    table = await club.start(about_to_win())
    club.env.inject_error("PATCH", "*/messages/*", status=500, times=None)
    hand = await club.win_at_once(club.ann)
    assert await club.rows("SELECT id FROM tables WHERE publish_at IS NOT NULL")
    assert "replay" in text(await club.ann.tap(hand, "Replay"))
    assert club.services.store.remembered(table.id) is None


async def test_a_guest_game_that_is_replayed_once_it_has_finished_is_not_kept(club):
    with guest_chat(club):
        table = await club.start(about_to_win())
        hand = await club.ann.tap(club.board(), "My hand")
        await club.ann.tap(hand, "2 robins", "Row 1 left", "Flock 3 owls")
        await club.bob.tap(club.board(), "Replay")
    assert table.id not in club.deps.planner._drafted
    assert club.services.store.remembered(table.id) is None
