"""Time the matching of a new request among 10,000 waiting: `python -m benchmarks.matchmaking`.

Each time runs from before the request is stored until its match is, and so holds two flushes of the
database. Everyone who waits has blocked five others.
"""

import argparse
import asyncio
import gc
import random
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from itertools import count
from pathlib import Path
from typing import Any, cast

import sqlalchemy as sa

from bot.matchmaking.matchmaker import Matchmaker
from bot.matchmaking.model import Request, Wanted
from bot.settings import Settings
from bot.startup.services import Services, open_services
from bot.storage.schema import blocks
from bot.tables.model import Seat
from bot.tables.parts import Venue
from tests.harness.loopback.scratch import scratch_database

WAITING, TRIES, TARGET_MS = 10_000, 200, 50
_BLOCKS_EACH = 5
# Each says where a person asks, whether they would go anywhere, and for how many players.
CROWDS: dict[str, Callable[[int], tuple[int | None, bool, int]]] = {
    "one in each of 10,000 servers": lambda person: (1 + person % WAITING, False, 2),
    "all in one server, for five players": lambda _: (1, False, 5),
    "all anywhere, for five players": lambda _: (None, True, 5),
}


async def times_for(services: Services, crowd: str) -> list[float]:
    rng, people, requests = random.Random(0), count(1), services.requests

    async def new_request() -> Request:
        guild_id, anywhere, players = CROWDS[crowd](user_id := next(people))
        venue = Venue("server", guild_id, guild_id) if guild_id else None
        rating = round(rng.gauss(1500, 150)) if players > 2 else 1500
        asked = Seat(f"Player {user_id}", user_id), Wanted("cubirds", "slow", players), venue
        return Request(await services.store.new_id(), *asked, anywhere, rating, services.now())

    # No job runs here, so these go on waiting, as they would after a rush or a restart.
    for _ in range(WAITING):
        await requests.insert(await new_request())
    rows = [
        {"user_id": user_id, "table_id": 1, "seat": seat, "takeovers": 0, "blocked_at": 0.0}
        | {"digest": services.blocks.digest(rng.randint(1, WAITING)), "name": ""}
        | {"of_stranger": False}
        for user_id in range(1, WAITING + TRIES + 1)
        for seat in range(_BLOCKS_EACH)
    ]
    async with services.database.transaction() as connection:
        await connection.execute(sa.insert(blocks), rows)

    stores = requests, services.blocks, services.incidents, services.tables, services.people
    matchmaker, times = Matchmaker(*stores, cast(Any, None), services.now), []  # Nothing is dealt.
    for _ in range(TRIES):
        request, began = await new_request(), time.perf_counter()
        await requests.insert(request)
        await matchmaker.look(request.id)
        took = 1000 * (time.perf_counter() - began)
        if (after := await requests.load(request.id)) and after.pairing:
            times.append(took)
    return times


async def measure(server_url: str | None) -> bool:
    met = True
    for crowd in CROWDS:
        with tempfile.TemporaryDirectory() as folder:
            async with scratch_database(Path(folder), server_url) as address:
                settings = Settings(_env_file=None, database=address, workers=0)
                async with open_services(settings) as services:
                    times = await times_for(services, crowd)
        median, slowest = statistics.median(times), max(times)
        print(f"{crowd}: {len(times)} of {TRIES} matched, median {median:.0f} ms,", end=" ")
        print(f"slowest {slowest:.0f} ms (target {TARGET_MS})", flush=True)
        met &= slowest <= TARGET_MS and len(times) >= 0.95 * TRIES  # A few meet only a block.
    return met


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.matchmaking", description=__doc__)
    parser.add_argument("--database", metavar="URL", help="a PostgreSQL server on 127.0.0.1")
    gc.freeze()  # The bot does this too, so that no collection goes through all that is imported.
    sys.exit(not asyncio.run(measure(parser.parse_args().database)))


if __name__ == "__main__":
    main()
