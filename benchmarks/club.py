"""`/leaderboard`, `/stats` and `/games` over 100,000 finished games: `python -m benchmarks.club`.

The real cogs answer inside simcord, timed from the event to the answer, charts included. All the
games are in one server of 2,000 people, and the person who asks has played one in twenty of them.
"""

import asyncio
import random
import statistics
import tempfile
import time
from pathlib import Path

import sqlalchemy as sa

from bot.ratings.rating import Rating, rate
from bot.storage import schema
from tests.harness.club import Club
from tests.harness.ladder import beat

GAMES, PEOPLE, OPEN_TABLES, ASKS = 100_000, 2000, 19, 50


async def fill(club: Club) -> None:
    """Copies of one real finished table, with results and ratings from random pairings."""
    await beat(club, club.bob, club.cat)
    database, rng = club.services.database, random.Random(0)
    (model,) = await database.read(sa.select(schema.tables))
    ratings: dict[tuple[str, int], Rating] = {}
    rows: dict[sa.Table, list[dict[str, object]]] = {t: [] for t in schema.metadata.sorted_tables}
    for table_id in range(1, GAMES + 1):
        game, pair = rng.choice(["cubirds", "astrobirdz"]), rng.sample(range(1, PEOPLE), 2)
        if table_id % 20 == 0:
            pair[rng.randrange(2)] = club.ann.id
        after = rate([ratings.get((game, user), Rating()) for user in pair], [0, 1])
        rows[schema.tables].append({**model._asdict(), "id": table_id})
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


async def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        async with Club(Path(folder, "birdtable.db")).open() as club:
            await fill(club)
            for command, options in (
                ("leaderboard", {"game": "cubirds"}),
                ("stats", {}),
                ("games", {}),
            ):
                await club.restart()  # so that the first answer finds nothing cached
                times = []
                for _ in range(ASKS):
                    began = time.perf_counter()
                    assert (await club.ann.slash(command, **options)).embeds
                    times.append(1000 * (time.perf_counter() - began))
                print(
                    f"/{command}: median {statistics.median(times):.0f} ms, "
                    f"first {times[0]:.0f} ms, slowest of the rest {max(times[1:]):.0f} ms"
                )


if __name__ == "__main__":
    asyncio.run(main())
