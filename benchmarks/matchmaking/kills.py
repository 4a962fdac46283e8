"""Kill the real bot at random while 200 people look at once: each is seated exactly once.

They ask in servers and anywhere, for live and slow games of two and of four. On PostgreSQL there
are two processes, and either may die. Most kills come within moments of a deal.
"""

import argparse
import asyncio
import random
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import AsyncExitStack, suppress
from dataclasses import dataclass, field
from itertools import cycle
from math import inf
from pathlib import Path

import sqlalchemy as sa
from pydantic import TypeAdapter

from bot.matchmaking.model import Request
from bot.storage import schema
from bot.storage.opening import connect
from bot.tables.model import Table
from tests.harness.loopback import audit, reading
from tests.harness.loopback.model import Message, Person
from tests.harness.loopback.process import BotProcess, launched, until
from tests.harness.loopback.scratch import scratch_database
from tests.harness.loopback.server import loopback_discord
from tests.harness.loopback.world import World

_IN_A_GROUP = 20  # This many ask for the same game, in one server or each from their own DM.
_WANTED = [(pace, players) for players in (2, 4) for pace in ("live", "slow")]
_PATIENCE = 10.0


@dataclass
class Findings:
    kills: int = 0
    tables: int = 0
    asked_again: int = 0  # This counts those who lost a request, by being late to tap Ready.
    faults: list[str] = field(default_factory=list)


@dataclass
class Seeker:
    """Someone who knows only what their messages show."""

    world: World
    person: Person
    channel_id: int
    pace: str
    players: int
    hands: set[int] = field(default_factory=set)  # These are the ids of the tables.
    news: Message | None = None

    def heard(self, message: Message) -> None:
        if reading.doing(message, "details"):
            self.hands.add(reading.table_named(message) or 0)
        elif message.json["components"]:
            self.news = message

    async def seek(self) -> None:
        await self._ask()
        while not self.hands:
            await asyncio.sleep(random.uniform(0.1, 1.0))
            if self.news and (ready := reading.doing(self.news, "find-ready")):
                await self.world.press(self.person, self.news, ready).answer_within(_PATIENCE)
            elif self.news and reading.labelled(self.news, "Find a game"):
                self.news = None
                await self._ask()

    async def _ask(self) -> None:
        """A command that a kill leaves unanswered may have been stored, so they look first."""
        where = self.person, self.channel_id
        wanted = {"game": "cubirds", "pace": self.pace, "players": self.players}
        while True:
            answer = await self.world.command(*where, "find", **wanted).answer_within(_PATIENCE)
            if answer and answer.json["components"]:
                return
            await asyncio.sleep(random.uniform(0.5, 2.0))
            listed = None
            while not (listed and (listed.json["embeds"] or listed.json["components"])):
                listed = await self.world.command(*where, "games").answer_within(_PATIENCE)
            if listed.json["embeds"]:
                return


def gather_seekers(world: World, people: int, in_a_group: int = _IN_A_GROUP) -> Iterator[Seeker]:
    for group, wanted in zip(range(people // in_a_group), cycle(_WANTED)):
        channel_id = None if group % 3 == 0 else world.add_channel(world.add_guild())
        for person in (world.add_person() for _ in range(in_a_group)):
            seeker = Seeker(world, person, channel_id or person.dm_channel_id, *wanted)
            world.watchers[person.dm_channel_id] = seeker.heard
            yield seeker


def faults(
    seekers: Sequence[Seeker], tables: Sequence[Table], requests: Sequence[Request]
) -> Iterator[str]:
    for seeker in seekers:
        who, user_id = seeker.person.name, seeker.person.id
        theirs = [table for table in tables if user_id in table.user_ids]
        own = [each for each in requests if each.user_id == user_id]
        if len(theirs) != 1 or seeker.hands != {theirs[0].id}:
            yield f"{who} sits at {len(theirs)} tables, and has {len(seeker.hands)} hands"
        elif (theirs[0].pace, len(theirs[0].seats)) != (seeker.pace, seeker.players):
            yield f"{who} did not get the game that they asked for"
        elif [each.table_id for each in own if each.ending in (None, "seated")] != [theirs[0].id]:
            yield f"{who} has requests that ended as {[each.ending for each in own]}"


async def audit_seekers(address: str, seekers: Sequence[Seeker], found: Findings) -> None:
    async with connect(address) as database:
        stored = await database.read(sa.select(schema.requests.c.details))
        table_ids = [row.id for row in await database.read(sa.select(schema.tables.c.id))]
    adapter = TypeAdapter(Request)
    requests = [adapter.validate_json(row.details) for row in stored]
    tables = list((await audit.stored_tables(address, table_ids)).values())
    found.tables += len(tables)
    found.asked_again += Counter(each.ending for each in requests)["not_ready"]
    found.faults += faults(seekers, tables, requests)


async def rush(folder: Path, people: int, kills: int, url: str | None, found: Findings) -> None:
    """The kills stop early if all are seated."""
    count = 2 if url else 1
    async with AsyncExitStack() as stack:
        address = await stack.enter_async_context(scratch_database(folder, url))
        discord = await stack.enter_async_context(loopback_discord())
        discord.limits.channel.seconds, discord.world.answer_within = 0.2, inf
        seekers, every = list(gather_seekers(discord.world, people)), list[BotProcess]()
        settings = {"BIRDTABLE_DATABASE": address, "BIRDTABLE_SHARD_COUNT": count}

        async def start(shard: int) -> BotProcess:
            own = {"BIRDTABLE_SHARDS": shard if url else None}
            launch = launched(discord.port, folder, "run", **settings, **own)
            every.append(bot := await stack.enter_async_context(launch))
            await bot.ready()
            return bot

        def seated() -> int:
            return sum(bool(each.hands) for each in seekers)

        async def more_are_seated(enough: int) -> None:
            with suppress(TimeoutError):
                await until(lambda: seated() >= enough, "a deal", within=15)

        bots = [await start(shard) for shard in range(count)]
        async with asyncio.TaskGroup() as group:
            seeking = [group.create_task(each.seek()) for each in seekers]
            for number in range(kills):
                if number:
                    await more_are_seated(min(seated() + random.randint(1, 8), people))
                await asyncio.sleep(random.uniform(0, 0.1 if number else 2.0))
                if seated() == people:
                    break
                await bots[shard := random.randrange(count)].kill()
                found.kills += 1
                bots[shard] = await start(shard)
            try:
                await until(lambda: seated() == people, "all to be seated", within=400)
            except TimeoutError:
                found.faults.append(f"only {seated()} were seated")
            for each in seeking:
                each.cancel()
        await audit_seekers(address, seekers, found)
        found.faults += (bot.log for bot in every if " ERROR " in bot.log)


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.matchmaking.kills", description=__doc__)
    parser.add_argument("--kills", type=int, default=20)
    parser.add_argument("--database", metavar="URL", help="a PostgreSQL server on 127.0.0.1")
    given, found, rushes = parser.parse_args(), Findings(), 0
    while found.kills < given.kills and not found.faults:
        with tempfile.TemporaryDirectory() as folder:
            asyncio.run(rush(Path(folder), 200, given.kills - found.kills, given.database, found))
        rushes += 1
        print(f"{found.kills} kills, {200 * rushes} people, {found.tables} tables", flush=True)
    print(f"{found.asked_again} lost a request by tapping Ready late, and asked again.")
    print("\n".join(found.faults) or "Everyone was seated exactly once.")
    sys.exit(bool(found.faults))


if __name__ == "__main__":
    main()
