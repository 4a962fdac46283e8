"""Finished games leave nothing behind in memory. TEST_GAMES sets how many are played."""

import asyncio
import gc
import os
import sys
from collections import Counter
from unittest.mock import patch

import discord
import pytest

from cogs.pictures.sprites import Sprite
from games.match import Match
from tests.harness import simulator
from tests.harness.ladder import beat

GAMES = int(os.environ.get("TEST_GAMES", "60"))
OUR_PACKAGES = ("bot.", "cogs.", "games.")
FROM_LIBRARIES = (
    asyncio.Future,  # tasks too
    asyncio.Lock,
    asyncio.Event,
    discord.Interaction,
    discord.Message,
    discord.File,
)


def watched(kind):
    """Every class of ours but sprites, whose store fills up to a budget of its own."""
    ours = str(kind.__module__).startswith(OUR_PACKAGES) and kind is not Sprite
    return ours or issubclass(kind, FROM_LIBRARIES)


async def census(club, games):
    for _ in range(games):
        await beat(club, club.ann, club.bob)
        await club.wait(61)
        simulator.forget_history(club.env)
    gc.collect()
    alive = Counter(map(type, gc.get_objects()))
    kinds = Counter({kind: count for kind, count in alive.items() if watched(kind)})
    return kinds, sys.getallocatedblocks()


@pytest.mark.long
async def test_memory_objects_tasks_and_locks_return_to_where_they_were(club):
    kinds, blocks = await census(club, 20)
    kinds_after, blocks_after = await census(club, GAMES)
    assert kinds_after == kinds
    # One game's table and messages are over 500 blocks; the allowance is for caches filling.
    assert blocks_after - blocks < 3000, f"{blocks} blocks became {blocks_after}"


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
