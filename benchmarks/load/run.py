"""One run: seed, measure the empty bot, drive the real one, then check what it stored."""

import asyncio
import gc
import tempfile
import time
from collections import Counter
from contextlib import AsyncExitStack
from dataclasses import dataclass
from functools import partial
from itertools import cycle
from pathlib import Path
from typing import Any

import psutil

from benchmarks.load import postgres
from benchmarks.load.meter import meter
from benchmarks.load.plan import Phase, Plan
from benchmarks.load.seeding import Seeder
from benchmarks.load.traffic import Tally, keep_playing, schedule, sleep_until
from tests.harness.loopback import audit
from tests.harness.loopback.balancer import balancer, behind_it, free_port
from tests.harness.loopback.midlife import compile_search, until_warm
from tests.harness.loopback.party import Party
from tests.harness.loopback.process import BotProcess, launched
from tests.harness.loopback.results_audit import wrong_results
from tests.harness.loopback.scratch import scratch_database
from tests.harness.loopback.server import Discord, loopback_discord
from tests.harness.loopback.world import ANSWER_WITHIN

_ON_DISK = "/var/tmp" if Path("/var/tmp").is_dir() else None  # /tmp may be in memory
_TAPS_A_TURN = 2.6
_EMPTY_BOT_SECONDS = 5.0
_LONGEST_SETTLING = 180.0
_SEATED_A_SECOND = 10


@dataclass
class Trial:
    """One bot's showing."""

    ready_after: float
    memory_when_ready: int
    tallies: list[Tally]


@dataclass(repr=False)  # asyncio.run takes the repr of its result, which here would take minutes
class Outcome:
    empty: Trial
    real: Trial
    settled_after: float
    faults: list[str]
    refusals: Counter[tuple[int, int]]
    complaints: list[str]  # from the bot's log
    lost_pictures: int
    global_429s: int


async def run(plan: Plan) -> Outcome:
    compile_search()
    with tempfile.TemporaryDirectory(dir=_ON_DISK) as name:
        folder = Path(name)
        async with (
            scratch_database(folder, plan.database) as address,
            loopback_discord() as discord,
        ):
            seeder = Seeder(discord.world, plan)
            parties = await seeder.seed(address)
            gc.collect()
            gc.disable()  # its pauses would be charged to the bot
            try:
                async with launched(discord.port, folder, module="empty_bot") as bot:
                    empty = await _try_empty_bot(discord, bot, plan, parties)
                async with AsyncExitStack() as stack:
                    ports = [free_port() for _ in range(plan.processes) if plan.balancer]
                    if ports:
                        url = await stack.enter_async_context(balancer(ports))
                        discord.world.endpoint.url = url
                    bots = [
                        await stack.enter_async_context(
                            launched(discord.port, folder, "run", **settings)
                        )
                        for settings in _settings(plan, address, ports)
                    ]
                    return await _try_real_bot(
                        discord, bots, plan, seeder.rotations, address, empty
                    )
            finally:
                gc.enable()


def _settings(plan: Plan, address: str, ports: list[int]) -> list[dict[str, Any]]:
    """For each process."""
    shared: dict[str, Any] = {"BIRDTABLE_DATABASE": address}
    if ports:
        return [shared | behind_it(ports, index) for index in range(len(ports))]
    if plan.processes == 1:
        return [shared]
    shared["BIRDTABLE_SHARD_COUNT"] = plan.processes
    return [shared | {"BIRDTABLE_SHARDS": shard} for shard in range(plan.processes)]


async def _ready(bots: list[BotProcess]) -> Trial:
    ready_after = max([await bot.ready() for bot in bots])
    return Trial(ready_after, sum(psutil.Process(bot.pid).memory_info().rss for bot in bots), [])


def _begin(trial: Trial, phases: tuple[Phase, ...]) -> None:
    begins_at = time.monotonic()
    for phase in phases:
        trial.tallies.append(Tally(phase, begins_at))
        begins_at += phase.seconds


async def _try_empty_bot(
    discord: Discord, bot: BotProcess, plan: Plan, parties: list[Party]
) -> Trial:
    """The same buttons, at about the same rate."""
    gap = plan.turn_seconds / plan.tables / _TAPS_A_TURN
    trial = await _ready([bot])
    _begin(trial, (Phase("empty bot", _EMPTY_BOT_SECONDS, gap),))
    (tally,) = trial.tallies
    metering = asyncio.create_task(meter(discord, [bot], tally))
    for (_, due), party in zip(schedule([tally], 0), cycle(p for p in parties if p.games)):
        await sleep_until(due)
        hand = party.game.hand
        assert hand and hand.reader
        press = discord.world.press(hand.reader, hand, party.choices[0])
        tally.by_kind[party.kind].taps.append((due, press))
    await metering
    await asyncio.sleep(0.5)
    return trial


async def _try_real_bot(
    discord: Discord,
    bots: list[BotProcess],
    plan: Plan,
    rotations: list[list[Party]],
    address: str,
    empty: Trial,
) -> Outcome:
    trial = await _ready(bots)
    for bot in bots:
        await until_warm(bot)
        print(f"The bot is process {bot.pid}.", flush=True)
    server = partial(postgres.spent, plan.database, address) if plan.database else None
    parties = [party for rotation in rotations for party in rotation]
    await _seat([party for party in parties if not party.games], plan)
    _begin(trial, plan.phases)
    players = []
    for index, rotation in enumerate(rotations):
        turns = list(schedule(trial.tallies, index / len(rotations)))
        for place, party in enumerate(rotation):
            playing = keep_playing(party, plan, trial.tallies, turns[place :: len(rotation)])
            players.append(asyncio.create_task(playing))
    try:
        for tally in trial.tallies:
            print(f"{tally.phase.name}: {tally.phase.seconds:.0f} s", flush=True)
            await meter(discord, bots, tally, server)
        last_turns = plan.grace + 8 * plan.tap_seconds + ANSWER_WITHIN
        done, _ = await asyncio.wait(players, timeout=last_turns)
        for player in done:
            player.result()
    finally:
        for player in players:
            player.cancel()
    await asyncio.wait(players)
    guests = (party for party in parties if party.kind.venue == "guest")
    # Any that were stopped between the deal and their first look at their hands.
    await asyncio.gather(*(party.fill_lobby() for party in guests if party.game.turn))
    stopped_at = trial.tallies[-1].ends_at
    while True:
        await _until_quiet(discord, stopped_at + _LONGEST_SETTLING)
        checked_at, stale = time.monotonic(), await audit.stale_messages(address, parties)
        running = all(bot.running for bot in bots)
        if not stale or not running or checked_at > stopped_at + _LONGEST_SETTLING:
            break
        print(
            f"{checked_at - stopped_at:.0f} s after: {len(stale):,} behind, as {stale[0]}",
            flush=True,
        )
    faults = stale + await audit.wrong_moves(address, parties)
    if not running or any([await bot.stop() for bot in bots]):
        faults.append("the bot did not last the run and then stop cleanly")
    faults += await wrong_results(address)
    complaints = [line for bot in bots for line in bot.lines if " INFO " not in line]
    return Outcome(
        empty,
        trial,
        checked_at - stopped_at,
        faults,
        discord.refusals,
        complaints,
        discord.routes.lost_pictures,
        discord.global_429s,
    )


async def _seat(parties: list[Party], plan: Plan) -> None:
    """Before anything is measured, those with no stored game open one."""
    async with (
        asyncio.timeout(len(parties) / _SEATED_A_SECOND + _LONGEST_SETTLING),
        asyncio.TaskGroup() as group,
    ):
        for party in parties:
            group.create_task(party.be_seated(plan.tap_seconds))
            await asyncio.sleep(1 / _SEATED_A_SECOND)


async def _until_quiet(discord: Discord, give_up_at: float) -> None:
    """Reading the database blocks this process, and so Discord: do it only in a lull."""
    calls = -1
    while calls != discord.calls and time.monotonic() < give_up_at:
        calls = discord.calls
        await asyncio.sleep(1.5)
