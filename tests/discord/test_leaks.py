"""Finished games leave nothing behind in memory. TEST_GAMES sets how many are played."""

import asyncio
import gc
import os
import sys
from collections import Counter

import discord

from bot.tables.model import Table
from bot.tables.posts import Post
from games.match import Match
from tests.support import simulator
from tests.support.ladder import beat

GAMES = int(os.environ.get("TEST_GAMES", "60"))
WATCHED = (asyncio.Task, asyncio.Lock, asyncio.Event, discord.ui.View, Table, Match, Post)


async def census(club, games):
    for _ in range(games):
        await beat(club, club.ann, club.bob)
        await club.wait(61)
        simulator.forget_history(club.env)
    gc.collect()
    kinds = Counter(type(item).__name__ for item in gc.get_objects() if type(item) in WATCHED)
    return kinds, sys.getallocatedblocks()


async def test_memory_tasks_locks_and_views_return_to_where_they_were(club):
    kinds, blocks = await census(club, 20)
    kinds_after, blocks_after = await census(club, GAMES)
    assert kinds_after == kinds
    # One game's table and messages are over 500 blocks; the allowance is for caches filling.
    assert blocks_after - blocks < 3000, f"{blocks} blocks became {blocks_after}"
