"""A full field of 64: `python -m benchmarks.tournament`.

It times the pairing of every round of 20 twelve-round tournaments. Then the real process opens 32
tables on the loopback Discord, where threads share their channel's limit of 5 calls in 5 seconds.
"""

import asyncio
import random
import statistics
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.tournament.field import Field
from bot.tables.model import Seat
from bot.tournaments import entries, progress
from bot.tournaments.model import MOST_ENTRANTS, MOST_ROUNDS, Tournament
from tests.harness.loopback.process import launched, until
from tests.harness.loopback.server import loopback_discord

PAIRING_TARGET_MS = 50


def pairing_times() -> list[float]:
    import rustworkx  # noqa: F401  (the bot imports it once, off the event loop)

    rng, times = random.Random(0), []
    for _ in range(20):
        tournament = Tournament(1, 1, 1, "cubirds", "", "live", "en", 0, MOST_ROUNDS)
        for user_id in range(1, MOST_ENTRANTS + 1):
            tournament = entries.enter(tournament, Seat("", user_id))
        tournament = entries.begin(tournament)
        for _ in range(MOST_ROUNDS):
            began = time.perf_counter()
            tournament = progress.next_round(tournament, rng, 0)
            times.append(1000 * (time.perf_counter() - began))
            for index, pairing in enumerate(tournament.pairings):
                tournament = progress.decided(tournament, index, [rng.choice(pairing.players)])
    return times


async def open_a_round(folder: Path) -> bool:
    async with loopback_discord() as discord:
        cup, world = Field(discord.world, MOST_ENTRANTS), discord.world
        async with launched(discord.port, folder, "run") as bot:
            await bot.ready()
            await cup.sign_up(rounds=6)
            await asyncio.sleep(10)  # for the sign-up's own edits to end
            began, calls = time.monotonic(), discord.counted_calls
            await cup.press(cup.organiser, "cup-begin")
            await until(lambda: world.threads, "the first thread")
            first = time.monotonic() - began

            def all_shown() -> bool:
                shown = {message.channel_id for message in world.messages.values()}
                wanted = [int(each["id"]) for each in world.threads]
                return shown >= {*wanted, *(person.dm_channel_id for person in cup.people)}

            await until(all_shown, "every table and hand", within=180)
            last = time.monotonic() - began
    limited = sum(count for (status, _), count in discord.refusals.items() if status == 429)
    print(
        f"Opening {len(world.threads)} tables: the first after {first:.1f} s, every table and hand "
        f"after {last:.1f} s, in {discord.counted_calls - calls} calls, with {limited} 429s."
    )
    return not limited


def main() -> None:
    times = pairing_times()
    print(f"Pairing 64: median {statistics.median(times):.1f} ms, slowest {max(times):.1f} ms.")
    with tempfile.TemporaryDirectory() as folder:
        within_limits = asyncio.run(open_a_round(Path(folder)))
    sys.exit(not within_limits or max(times) > PAIRING_TARGET_MS)


if __name__ == "__main__":
    main()
