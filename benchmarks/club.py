"""The lists that people ask for, over 100,000 finished games: `python -m benchmarks.club`.

The real cogs answer inside simcord, timed from the event to the answer, charts included. All the
games are in one server of 2,000 people, and the person who asks has played one in twenty of them.
That makes 5,000, of which half are against one rival.
"""

import asyncio
import random
import statistics
import tempfile
import time
from collections.abc import Awaitable, Callable
from functools import partial
from pathlib import Path
from typing import Any

import sqlalchemy as sa

from bot.ratings.rating import Rating, rate
from bot.storage import schema
from tests.harness.club import Club

GAMES, PEOPLE, OPEN_TABLES, ASKS = 100_000, 2000, 19, 50


async def fill(club: Club) -> None:
    """Copies of one real finished table, with results and ratings from random pairings."""
    await club.start(players=[club.bob, club.person("Dan")])
    await club.play(by_taps=False)
    database, rng = club.services.database, random.Random(0)
    (model,) = await database.read(sa.select(schema.tables))
    ratings: dict[tuple[str, int], Rating] = {}
    rows: dict[sa.Table, list[dict[str, object]]] = {t: [] for t in schema.metadata.sorted_tables}
    for table_id in range(1, GAMES + 1):
        game, pair = rng.choice(["cubirds", "astrobirdz"]), rng.sample(range(1, PEOPLE), 2)
        if table_id % 20 == 0:
            own = rng.randrange(2)
            pair[own] = club.ann.id
            pair[1 - own] = club.cat.id if table_id % 40 else pair[1 - own]
        after = rate([ratings.get((game, user), Rating()) for user in pair], [0, 1])
        details = model.details.replace(str(model.id), str(table_id))
        rows[schema.tables].append({**model._asdict(), "id": table_id, "details": details})
        for seat, (user, rating) in enumerate(zip(pair, after, strict=True)):
            ratings[game, user] = rating
            who = {"table_id": table_id, "user_id": user}
            ladder = {"guild_id": club.guild.id, "game": game, "season": 1}
            rows[schema.seats].append({**who, "active": False})
            rows[schema.results].append(
                {**who, **ladder, "seat": seat, "place": seat, "rating": rating.shown}
            )
    rows[schema.ratings] = [
        {"guild_id": club.guild.id, "game": game, "season": 1, "user_id": user, **rating._asdict()}
        for (game, user), rating in ratings.items()
    ]
    person = {"by_dm": True, "text_only": False, "seen_at": model.closed_at}
    rows[schema.people] = [
        {"user_id": n, "name": f"Player {n}", **person} for n in range(1, PEOPLE)
    ]
    # As on any day but the first, when Discord is asked about the ten people shown.
    known = {"guild_id": club.guild.id, "checked_at": model.closed_at}
    rows[schema.members] = [
        {"user_id": n, "name": f"Player {n}", **known} for n in range(1, PEOPLE)
    ]
    async with database.transaction() as connection:
        for table, values in rows.items():
            if values:
                await connection.execute(sa.insert(table), values)
    for number in range(OPEN_TABLES):
        channel = club.guild.create_text_channel(f"table-{number}")
        await club.ann.slash("play", channel, game="cubirds", computers=1)


async def measure(club: Club, name: str, ask: Callable[[], Awaitable[Any]]) -> None:
    await club.restart()  # so that the first answer finds nothing cached
    times = []
    for _ in range(ASKS):
        began = time.perf_counter()
        assert (await ask()).embeds
        times.append(1000 * (time.perf_counter() - began))
    print(
        f"{name}: median {statistics.median(times):.0f} ms, "
        f"first {times[0]:.0f} ms, slowest of the rest {max(times[1:]):.0f} ms"
    )


async def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        async with Club(Path(folder, "birdtable.db")).open() as club:
            await fill(club)
            ann, rival = club.ann, club.cat
            await measure(club, "/leaderboard", partial(ann.slash, "leaderboard", game="cubirds"))
            for command in ("stats", "games", "history"):
                await measure(club, f"/{command}", partial(ann.slash, command))
            await measure(
                club, "/history member", partial(ann.slash, "history", member=rival.member)
            )
            page = await ann.slash("history")
            for name, other_id in (("/history", 0), ("/history member", rival.id)):
                oldest = partial(ann.press, page, f"bt:history:{other_id}:{GAMES}:0")
                await measure(club, f"{name}, oldest page", oldest)


if __name__ == "__main__":
    asyncio.run(main())
