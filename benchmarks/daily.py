"""A daily board of 10,000 players: `python -m benchmarks.daily [PostgreSQL URL, empty]`.

All are in one server, with a week of earlier days stored beside them. The reader comes last.
"""

import asyncio
import random
import statistics
import sys
import tempfile
import time
from pathlib import Path

import sqlalchemy as sa

from bot.daily.attempts import Boards
from bot.storage.database import Database
from bot.storage.opening import open_database
from bot.storage.schema import daily_attempts, daily_deals, members

PLAYERS, DAYS, ASKS, TARGET_MS = 10_000, 8, 50, 50
GUILD, GAME, FIRST_ID = 1, "cubirds", 1 << 58


async def fill(database: Database) -> int:
    """Gives the reader."""
    rng = random.Random(0)
    users = rng.sample(range(FIRST_ID, 2 * FIRST_ID), PLAYERS)
    deal = {"game": GAME, "secret": "", "record": "", "par_won": True, "par_points": -12}
    member = {"guild_id": GUILD, "plays_daily": True, "checked_at": time.time()}
    async with database.transaction() as connection:
        known = [{**member, "user_id": user, "name": f"Player {user}"} for user in users]
        await connection.execute(sa.insert(members), known)
        for day in range(DAYS):
            await connection.execute(sa.insert(daily_deals), {**deal, "day": day})
            played = [
                {"day": day, "game": GAME, "user_id": user}
                | {"outcome": rng.choice((2, 3)), "points": -rng.randrange(8, 30)}
                for user in users
            ]
            played[-1] |= {"outcome": 1}
            await connection.execute(sa.insert(daily_attempts), played)
    return users[-1]


async def main(address: str) -> int:
    async with open_database(address) as database:
        reader, boards, times = await fill(database), Boards(database, time.time), []
        for _ in range(ASKS):
            began = time.perf_counter()
            board = await boards.board(GUILD, GAME, DAYS - 1, reader)
            times.append(1000 * (time.perf_counter() - began))
            assert board.own
            assert board.players == board.own.place == PLAYERS
    median = statistics.median(times)
    print(f"median {median:.0f} ms, slowest {max(times):.0f} ms; the target is {TARGET_MS} ms")
    return int(median > TARGET_MS)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        sys.exit(asyncio.run(main([*sys.argv[1:], str(Path(folder, "birdtable.db"))][0])))
