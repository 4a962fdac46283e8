"""Counted calls over whole three-player CuBirds games by taps: `python -m benchmarks.calls`.

The real cogs run inside simcord, from `/play` to the result, at 60 s a turn so that tokens expire.
Every player is new to the bot, and nobody presses anything in the channel after Start.
"""

import asyncio
import random
import tempfile
from pathlib import Path

from tests.harness.club import Club
from tests.harness.contract import counted

GAMES = 10


async def play(seed: int) -> tuple[int, int]:
    with tempfile.TemporaryDirectory() as folder:
        async with Club(Path(folder, "birdtable.db")).open() as club:
            club.rng, before = random.Random(seed), len(club.env.http_requests)
            await club.start("cubirds", club.people)
            table = await club.play(pause=60)
            return sum(map(counted, club.env.http_requests[before:])), table.turns


async def main() -> None:
    games = [await play(seed) for seed in range(GAMES)]
    calls, turns = map(sum, zip(*games, strict=True))
    worst = max(calls / turns for calls, turns in games)
    print(f"{calls / turns:.2f} a turn in {turns}; worst game {worst:.2f}")


if __name__ == "__main__":
    asyncio.run(main())
