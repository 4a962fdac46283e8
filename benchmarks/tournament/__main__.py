"""A full field of 64: `python -m benchmarks.tournament`.

It times the seating of every round of 20 twelve-round events. Then the real process opens 32
tables on the loopback Discord, where threads share their channel's limit of 5 calls in 5 seconds.
"""

import asyncio
import gc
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

TARGETS_MS = {2: 50, 4: 200}  # These are by the size of the tables.


def seating_times(seats: int) -> list[float]:
    rng, times = random.Random(0), []
    for _ in range(20):
        tournament = Tournament(1, 1, 1, "cubirds", "", "live", "en", 0, MOST_ROUNDS, seats)
        for user_id in range(1, MOST_ENTRANTS + 1):
            tournament = entries.enter(tournament, Seat("", user_id))
        tournament = entries.begin(tournament)
        for _ in range(MOST_ROUNDS):
            began = time.perf_counter()
            tournament = progress.next_round(tournament, rng, 0)
            times.append(1000 * (time.perf_counter() - began))
            for game in tournament.undecided:
                tournament = progress.placed(tournament, game, rng.sample(range(seats), seats))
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
    gc.freeze()  # The bot does this too, so that no collection goes through all that is imported.
    in_time = True
    for seats, target in TARGETS_MS.items():
        times = seating_times(seats)
        in_time &= max(times) <= target
        print(
            f"Seating 64 at tables of {seats}: median {statistics.median(times):.1f} ms, "
            f"slowest {max(times):.1f} ms; target {target}."
        )
    with tempfile.TemporaryDirectory() as folder:
        within_limits = asyncio.run(open_a_round(Path(folder)))
    sys.exit(not (within_limits and in_time))


if __name__ == "__main__":
    main()
