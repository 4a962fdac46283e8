"""A hand's size on a phone, over whole five-player games: `python -m benchmarks.hands [GAMES]`.

The real cogs run inside simcord, and Chromium lays them out. docs/pictures.md has the method.
"""

import asyncio
import random
import statistics
import sys
import tempfile
from pathlib import Path

from tests.harness.club import Club, Person
from tests.harness.phone import Size, every_step, lines_of, phone

NAMES = ("Ann", "Bartholomew the Magnificent III", "Christopher", "Дмитрий", "Eve")
OPTIONS = {"cubirds": {}, "astrobirdz": {"hands": 2}}


async def play(game: str, seed: int) -> list[tuple[str, Size, int]]:
    with tempfile.TemporaryDirectory() as folder:
        async with Club(Path(folder, "birdtable.db")).open() as club:
            club.rng = random.Random(seed)
            club.people = [Person(club, name) for name in NAMES]
            await club.start(game, club.people, hints=True, **OPTIONS[game])
            reader = club.people[seed % len(NAMES)]
            async with phone(club, reader) as held:
                return [
                    (step, await held.measure(len(hand.attachments)), lines_of(hand))
                    async for step, hand in every_step(club, reader)
                ]


def _spread(values: list[float]) -> str:
    return f"{statistics.median(values):.0f}, {max(values):.0f}"


async def main(games: int) -> None:
    print("Each figure is the median, then the most.\n")
    print(
        "| game | steps | whole height, px | board to last button, px | lines as a turn arrives |"
    )
    print("|---|--:|--:|--:|--:|")
    for game in OPTIONS:
        steps = [step for seed in range(games) for step in await play(game, seed)]
        wholes = [size.whole for _, size, _ in steps]
        lower = [size.board_to_last_button for _, size, _ in steps]
        lines = [count for step, _, count in steps if step == "arriving"]
        print(
            f"| {game} | {len(steps)} | {_spread(wholes)} | {_spread(lower)} | {_spread(lines)} |"
        )


if __name__ == "__main__":
    asyncio.run(main(int(sys.argv[1]) if sys.argv[1:] else 1))
