"""A loopback Discord, and the real `birdtable` processes that a test starts against it."""

import asyncio
import json
import time
from math import inf

import aiohttp

from tests.harness.loopback import audit
from tests.harness.loopback.party import Party
from tests.harness.loopback.process import launched

# The people here tap as fast as they are answered, and the computers need not be followed.
BRISK = {"BIRDTABLE_PRESSES_PER_SECOND": 1000, "BIRDTABLE_COMPUTER_PAUSE": 0}


async def eventually(check):
    """Wait until the coroutine function `check` gets through its assertions."""
    give_up_at = time.monotonic() + 120
    while True:
        try:
            return await check()
        except AssertionError:
            if time.monotonic() > give_up_at:
                raise
        await asyncio.sleep(0.1)


async def fetch(port, path):
    async with (
        aiohttp.ClientSession() as session,
        session.get(f"http://127.0.0.1:{port}{path}") as response,
    ):
        return response.status, await response.text()


async def metric(port, name):
    _, text = await fetch(port, "/metrics")
    (line,) = (line for line in text.splitlines() if line.startswith(f"birdtable_{name} "))
    return float(line.split()[1])


class Rig:
    def __init__(self, discord, folder, stack):
        self.discord, self.world, self.folder, self._stack = discord, discord.world, folder, stack
        self.database = str(folder / "birdtable.db")
        self.processes = []
        self.expected_errors = []  # what an ERROR line may say, without failing the test
        discord.limits.channel.seconds = 0.05  # people here take many turns a second
        self.world.answer_within = inf  # a busy machine may be late: the benchmarks judge speed

    def party(self, players=2):
        """In a server of its own. Make it before the bot starts, for the bot to know the server."""
        channel_id = self.world.add_channel(self.world.add_guild())
        return Party(self.world, channel_id, [self.world.add_person() for _ in range(players)])

    def guests(self, players=3, in_server=False):
        """In a group DM, or a server without the bot. Only the first has installed anything."""
        world = self.world
        people = [world.add_person(seat == 0, shares_server=False) for seat in range(players)]
        channel_id = world.add_guest_channel() if in_server else world.add_group_dm(people)
        return Party(world, channel_id, people)

    async def launch(self, *arguments, **settings):
        settings = {"BIRDTABLE_DATABASE": self.database, **BRISK, **settings}
        launch = launched(self.discord.port, self.folder, *arguments, **settings)
        self.processes.append(await self._stack.enter_async_context(launch))
        return self.processes[-1]

    async def start(self, **settings):
        bot = await self.launch("run", **settings)
        await bot.ready()
        return bot

    async def birdtable(self, *arguments, **settings):
        """Run a command to its end, for its exit code and its lines of output."""
        process = await self.launch(*arguments, **settings)
        return await process.exited(), process.lines

    async def stored(self, party):
        table_id = party.game.table_id
        return (await audit.stored_tables(self.database, [table_id]))[table_id]

    async def caught_up(self, *parties):
        async def check():
            assert await audit.stale_messages(self.database, parties) == []

        await eventually(check)

    async def check_moves(self, *parties):
        assert await audit.wrong_moves(self.database, parties) == []

    async def check_record(self, party):
        """The downloaded record replays, to the end that the database holds."""
        command = self.world.command(party.people[0], party.channel_id, "record")
        ((name, content),) = (await command.answer).downloads.items()
        (self.folder / name).write_bytes(content)
        code, lines = await self.birdtable("replay", name, "--json")
        table = await self.stored(party)
        assert code == 0, lines
        assert table.result.ending == "played"
        assert json.loads(lines[0])["winners"] == list(table.result.winners)
        assert json.loads(content)["moves"] == list(table.match.moves)
