"""A hint, a game against hard and its review, on a bot that is held to a tenth of a core.

    python -m benchmarks.slow [--compile]

It fails if a worker is lost, if hard plays a move as medium, or if a turn lacks its pictures.
With `--compile`, the bot starts with nothing compiled.
"""

import argparse
import asyncio
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.harness.loopback.midlife import compile_search
from tests.harness.loopback.model import Message
from tests.harness.loopback.party import Party
from tests.harness.loopback.process import launched, until
from tests.harness.loopback.reading import turn_shown
from tests.harness.loopback.server import loopback_discord
from tests.harness.loopback.solo import hard_game_with_hint_and_review
from tests.harness.loopback.throttle import throttled

SHARE = 0.1


class Player(Party):
    """This player remembers every form in which a turn was shown."""

    with_pictures = without_pictures = warnings = 0

    def _see(self, message: Message) -> None:
        super()._see(message)
        self.warnings += "warming up" in str(message.json)
        if message.reader and turn_shown(message):
            self.with_pictures += bool(message.filenames)
            self.without_pictures += not message.filenames


async def play_slowly(folder: Path, **settings: object) -> tuple[Player, list[str]]:
    """Return the player, and the bot's warnings and errors."""
    async with loopback_discord() as discord:
        world, began = discord.world, time.monotonic()
        player = Player(world, world.add_channel(world.add_guild()), [world.add_person()])
        async with (
            launched(discord.port, folder, "run", **settings) as bot,
            throttled(bot.pid, SHARE),
        ):
            await until(lambda: bot.ready_after or not bot.running, "the bot to start", 600)
            print(f"ready after {await bot.ready():.0f} s")
            await hard_game_with_hint_and_review(player)
            taken = time.monotonic() - began
            print(f"{len(player.game.hand_times)} hands and a review after {taken:.0f} s")
            print(*(line for line in bot.lines if "compiling" in line), sep="\n")
            # Leaving this block kills the bot, and Python may then warn of what that left behind.
            logged = list(bot.lines)
    # The loopback server's instant heartbeat can make discord.py think that it is behind.
    troubles = [line for line in logged if " INFO " not in line and "discord.gateway" not in line]
    return player, troubles


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--compile", action="store_true")
    with TemporaryDirectory() as scratch:
        cold = {"NUMBA_CACHE_DIR": scratch} if parser.parse_args().compile else {}
        if not cold:
            compile_search()
        seen, logged = asyncio.run(play_slowly(Path(scratch), **cold))
    print(f"hands with pictures: {seen.with_pictures}, without: {seen.without_pictures}")
    print(f"messages that told of a wait: {seen.warnings}", *logged, sep="\n")
    raise SystemExit(bool(logged or seen.without_pictures))
