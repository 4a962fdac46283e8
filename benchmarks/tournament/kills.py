"""Kill the real bot at random through events: nothing is made twice, or missed.

Twelve-person tournaments alternate with nine-person weekly nights, which are followed from their
check-in, through their start by the clock, to next week's sign-up. Most kills come within moments
of a new thread or of the end. On PostgreSQL there are two processes, and either may die.
"""

import argparse
import asyncio
import random
import sys
import tempfile
from collections import Counter
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import AsyncExitStack
from dataclasses import dataclass, field
from datetime import timedelta
from functools import partial
from math import inf
from pathlib import Path
from typing import Any

import sqlalchemy as sa
from pydantic import TypeAdapter

from benchmarks.tournament.field import Field
from bot.storage import schema
from bot.storage.opening import connect
from bot.tables.ending import places
from bot.tables.model import Table
from bot.tournaments.model import Tournament
from tests.harness.loopback import audit
from tests.harness.loopback.process import BotProcess, launched, until
from tests.harness.loopback.scratch import scratch_database
from tests.harness.loopback.server import loopback_discord

ENTRANTS, AT_A_NIGHT = 12, 9
_AT_ANY_TIME = 0.3  # the share of kills that wait for no thread


@dataclass
class Findings:
    kills: int = 0
    half_open: int = 0  # kills after which a round had some of its threads, and not all
    tables: int = 0
    faults: list[str] = field(default_factory=list)


def _points(table: Table) -> tuple[int, ...]:
    order = [place for _, place in sorted(places(table).items())]
    return tuple(sum((own < other) + (own <= other) for other in order) - 1 for own in order)


def _faults(cup: Field, tournament: Tournament, tables: dict[int, Table]) -> Iterator[str]:
    pairings = [pairing for each in tournament.rounds for pairing in each.pairings]
    threads = cup.threads
    if tournament.status != "finished" or len(tournament.rounds) != tournament.length:
        yield f"it is {tournament.status} after {len(tournament.rounds)} rounds"
    for number, each in enumerate(tournament.rounds, 1):
        if sorted(p for pairing in each.pairings for p in pairing.players) != [
            *range(len(cup.people))
        ]:
            yield f"round {number} does not seat everyone once"
    if Counter(threads) != Counter(pairing.thread_id for pairing in pairings):
        yield f"there are {len(threads)} threads for {len(pairings)} games"
    if Counter(threads) != Counter(table.channel_id for table in tables.values()):
        yield f"there are {len(tables)} tables for {len(threads)} threads"
    for pairing in pairings:
        table = tables.get(pairing.table_id or 0)
        people = [tournament.entrants[each].seat.user_id for each in pairing.players]
        if table is None or table.user_ids != people:
            yield f"entrants {pairing.players} had no table of their own"
        elif pairing.points != _points(table):
            yield f"table {table.id} was won by {table.result.winners}, and scored {pairing.points}"
    for table in tables.values():
        said = [each.json["content"] for each in cup.public(table.channel_id)]
        if len(greetings := [each for each in said if "This is your table" in each]) != 1:
            yield f"table {table.id} called its players {len(greetings)} times: {said}"
    if len(cup.posts) != 2 + bool(tournament.weekly):
        yield f"there are {len(cup.posts)} posts, for the standings, the end and any next night"


def _next_week_faults(cup: Field, events: list[Tournament], scores: int) -> Iterator[str]:
    night, *later = events
    if len(later) != bool(night.weekly) or scores != len(later) * len(cup.people):
        yield f"{len(later)} nights follow, and the season has {scores} scores"
    for each in later:
        if not (each.start and night.start) or each.start.local - night.start.local != timedelta(7):
            yield "the next night is not a week later"
        if sorted(each.user_ids) != sorted(person.id for person in cup.people):
            yield f"the next night has {len(each.user_ids)} entrants, after {dict(cup.told)}"


async def audit_event(address: str, cup: Field, found: Findings) -> None:
    async with connect(address) as database:

        async def rows(table: sa.Table) -> Sequence[Any]:
            return await database.read(sa.select(table).where(table.c.guild_id == cup.guild_id))

        stored = sorted(await rows(schema.tournaments), key=lambda row: row.id)
        events = [TypeAdapter(Tournament).validate_json(row.details) for row in stored]
        scores = len(await rows(schema.night_scores))
        table_ids = [row.id for row in await rows(schema.tables)]
        if not await rows(schema.titles):
            found.faults.append("nobody has the title")
    tables = await audit.stored_tables(address, table_ids)
    found.tables += len(tables)
    found.faults += *_faults(cup, events[0], tables), *_next_week_faults(cup, events, scores)


async def _moment_to_kill(cup: Field, rng: random.Random, aimed: bool) -> None:
    if aimed:
        wanted = len(cup.threads) + rng.randint(1, 3)
        await until(lambda: len(cup.threads) >= wanted or cup.over, "a thread", within=120)
    await asyncio.sleep(rng.uniform(0, 0.02 if aimed else 1.5))


async def _enter_all(cup: Field, kill: Callable[[], Awaitable[None]], rng: random.Random) -> None:
    async def kill_soon() -> None:
        await asyncio.sleep(rng.uniform(0, 0.1))
        await kill()

    await asyncio.gather(kill_soon(), *map(cup.enter, cup.people))


async def one_tournament(
    folder: Path, kills: int, rounds: int, server_url: str | None, found: Findings, night: bool
) -> None:
    """With up to `kills` kills in play, the first at a thread. A night has three more."""
    rng, count = random.Random(), 2 if server_url else 1
    async with AsyncExitStack() as stack:
        address = await stack.enter_async_context(scratch_database(folder, server_url))
        discord = await stack.enter_async_context(loopback_discord())
        discord.limits.channel.seconds, discord.world.answer_within = 0.2, inf
        cup, every = Field(discord.world, AT_A_NIGHT if night else ENTRANTS), list[BotProcess]()
        settings = {"BIRDTABLE_DATABASE": address, "BIRDTABLE_PRESSES_PER_SECOND": 1000}
        settings["BIRDTABLE_SHARD_COUNT"] = count

        async def start(shard: int) -> BotProcess:
            own = {"BIRDTABLE_SHARDS": shard if server_url else None}
            launch = launched(discord.port, folder, "run", **settings, **own)
            every.append(bot := await stack.enter_async_context(launch))
            await bot.ready()
            return bot

        async def kill() -> None:
            shard = rng.randrange(count) if found.kills else 0
            await bots[shard].kill()
            found.kills += 1
            found.half_open += bool(len(cup.threads) % (3 if night else ENTRANTS // 2))
            bots[shard] = await start(shard)

        bots = [await start(shard) for shard in range(count)]
        if night:
            await cup.create_night(rounds)
            await cup.until_check_in()
            await _enter_all(cup, kill, rng)
        else:
            await cup.sign_up(rounds)
            await cup.press(cup.organiser, "cup-begin")
        async with cup.playing(rng):
            for number in range(kills):
                await _moment_to_kill(cup, rng, aimed=not number or rng.random() > _AT_ANY_TIME)
                if cup.over or (night and number and cup.sign_ups):
                    break
                await kill()
            if night:  # The end and the next sign-up are posted side by side.
                await until(lambda: cup.over or cup.sign_ups, "the end", within=60 * (1 + rounds))
                await kill()
            await until(lambda: cup.over, "the tournament to end", within=60 * (1 + rounds))
        if night:
            await cup.until_next_sign_up(within=60)
            await _enter_all(cup, kill, rng)
        await audit_event(address, cup, found)
        # With all that came before it, since a worker that crashes says why on lines of its own.
        found.faults += (bot.log for bot in every if " ERROR " in bot.log)


async def soak(kills: int, server_url: str | None, progress: Callable[[str], None]) -> Findings:
    found, night = Findings(), False
    while found.kills < kills and not found.faults:
        with tempfile.TemporaryDirectory() as folder:
            night = not night
            await one_tournament(Path(folder), kills - found.kills, 4, server_url, found, night)
        progress(f"{found.kills} kills, {found.tables} tables")
    return found


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.tournament.kills", description=__doc__)
    parser.add_argument("--kills", type=int, default=40)
    parser.add_argument("--database", metavar="URL", help="a PostgreSQL server on 127.0.0.1")
    given = parser.parse_args()
    found = asyncio.run(soak(given.kills, given.database, partial(print, flush=True)))
    print(f"{found.kills} kills, {found.half_open} with a round half open; {found.tables} tables.")
    print("\n".join(found.faults) or "No round, thread, table or night was made twice, or missed.")
    sys.exit(bool(found.faults))


if __name__ == "__main__":
    main()
