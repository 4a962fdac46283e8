"""The memory of all the bot's processes: at a first start, after some searching, and when idle.

    python -m benchmarks.memory [--idle SECONDS]

It runs the real `birdtable run`, with a new database and nothing compiled, against a loopback
Discord. It needs Linux, which alone reports PSS.
"""

import argparse
import asyncio
import time
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import psutil

from tests.harness.loopback.party import Party
from tests.harness.loopback.process import BotProcess, launched
from tests.harness.loopback.server import loopback_discord
from tests.harness.loopback.solo import hard_game_with_hint_and_review

_LOOK_EVERY = 0.1


class Memory(NamedTuple):
    """PSS shares each page out among the processes that use it. RSS counts it in each."""

    pss: float
    rss: float
    each: tuple[int, ...]

    def __str__(self) -> str:
        parts = " + ".join(map(str, self.each))
        return f"{self.pss:.0f} MB PSS, and {self.rss:.0f} MB summed RSS ({parts})"


def memory_of(bot: BotProcess) -> Memory:
    found = []
    for process in (psutil.Process(bot.pid), *bot.children()):
        with suppress(psutil.NoSuchProcess):
            found.append(process.memory_full_info())
    each = [info.rss / 1e6 for info in found]
    return Memory(sum(info.pss for info in found) / 1e6, sum(each), tuple(map(round, each)))


async def watch(bot: BotProcess, seen: list[Memory]) -> None:
    while True:
        seen.append(await asyncio.to_thread(memory_of, bot))
        await asyncio.sleep(_LOOK_EVERY)


async def measure(folder: Path, idle: float) -> None:
    async with loopback_discord() as discord:
        world = discord.world
        discord.limits.channel.seconds = 0.05  # The player takes many turns a second.
        party = Party(world, world.add_channel(world.add_guild()), [world.add_person()])
        settings = {"NUMBA_CACHE_DIR": folder / "compiled", "BIRDTABLE_COMPUTER_PAUSE": 0}
        async with launched(discord.port, folder, "run", **settings) as bot:
            seen: list[Memory] = []
            watching, began = asyncio.create_task(watch(bot, seen)), time.monotonic()
            await bot.ready()
            await hard_game_with_hint_and_review(party)
            print(f"after a hard game, a hint and a review: {memory_of(bot)}; target 300 PSS")
            print(f"  that took {time.monotonic() - began:.0f} s from the launch")
            await asyncio.sleep(idle)
            watching.cancel()
            print(f"idle for {idle:.0f} s: {memory_of(bot)}; target 220 summed RSS")
            print(f"the peak, compiling included: {max(seen)}; target 400 PSS")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--idle", type=float, default=300)
    with TemporaryDirectory() as scratch:
        asyncio.run(measure(Path(scratch), parser.parse_args().idle))
