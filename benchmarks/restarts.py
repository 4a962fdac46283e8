"""Restart two processes in turn, behind Caddy, during mixed play, and count the taps that fail."""

import argparse
import asyncio
import sys
import tempfile
from contextlib import AsyncExitStack
from pathlib import Path
from typing import NamedTuple

from benchmarks.soak import play_on
from bot.storage.opening import open_database
from tests.harness.loopback import audit, kinds
from tests.harness.loopback.balancer import balancer, behind_it, free_port
from tests.harness.loopback.midlife import compile_search, store_daily_deals
from tests.harness.loopback.model import Interaction
from tests.harness.loopback.panel_parties import gather
from tests.harness.loopback.process import BotProcess, launched
from tests.harness.loopback.results_audit import wrong_results
from tests.harness.loopback.scratch import scratch_database
from tests.harness.loopback.server import Discord, loopback_discord

_BETWEEN_TAPS, _BETWEEN_RESTARTS, _LAST_ANSWERS = 1.0, 3.0, 5.0


class Findings(NamedTuple):
    taps: int
    failed: list[str]
    faults: list[str]


async def restart_in_turn(
    discord: Discord, folder: Path, address: str, tables: int, restarts: int
) -> Findings:
    world, ports = discord.world, [free_port(), free_port()]
    async with open_database(address) as database:
        await store_daily_deals(database)
    parties = [gather(world, kind, world.add_guild()) for kind in kinds.mixed(tables)]
    started: list[BotProcess] = []
    async with AsyncExitStack() as stack:

        async def start(index: int) -> BotProcess:
            settings = {"BIRDTABLE_DATABASE": address, **behind_it(ports, index)}
            launch = launched(discord.port, folder, "run", **settings)
            started.append(bot := await stack.enter_async_context(launch))
            await bot.ready()
            return bot

        world.endpoint.url = await stack.enter_async_context(balancer(ports))
        bots, faults = [await start(0), await start(1)], []
        await asyncio.sleep(_BETWEEN_RESTARTS)
        players = [asyncio.create_task(play_on(party, _BETWEEN_TAPS)) for party in parties]
        try:
            for restart in range(restarts):
                await asyncio.sleep(_BETWEEN_RESTARTS)
                if await bots[restart % 2].stop():
                    faults.append("a process did not stop cleanly")
                bots[restart % 2] = await start(restart % 2)
            for player in players:
                if player.done():
                    player.result()
        finally:
            for player in players:
                player.cancel()
        await asyncio.sleep(_LAST_ANSWERS)
    faults += await audit.wrong_moves(address, parties) + await wrong_results(address)
    faults += (line for bot in started for line in bot.lines if " ERROR " in line)
    if refused := {status: n for status, n in world.endpoint.statuses.items() if status != 202}:
        faults.append(f"the balancer's other replies, by status: {refused}")
    taps = world.interactions.values()
    return Findings(len(taps), [_fate(tap) for tap in taps if not tap.answer.done()], faults)


def _fate(tap: Interaction) -> str:
    if tap.acknowledged_at is None:
        return f"{tap.name} was not acknowledged"
    return f"{tap.name} was acknowledged in {tap.acknowledged_at - tap.sent_at:.1f} s, and no more"


async def _measure(server_url: str, tables: int, restarts: int) -> Findings:
    with tempfile.TemporaryDirectory() as name:
        async with (
            scratch_database(Path(name), server_url) as address,
            loopback_discord() as discord,
        ):
            return await restart_in_turn(discord, Path(name), address, tables, restarts)


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.restarts", description=__doc__)
    parser.add_argument("--database", metavar="URL", required=True, help="PostgreSQL on 127.0.0.1")
    parser.add_argument("--tables", type=int, default=20)
    parser.add_argument("--restarts", type=int, default=10)
    given = parser.parse_args()
    compile_search()
    found = asyncio.run(_measure(given.database, given.tables, given.restarts))
    print(f"{given.restarts} restarts: {len(found.failed)} of {found.taps:,} taps failed.")
    for tap in found.failed:
        print(f"  {tap}")
    print("\n".join(found.faults) or "No move was lost or made twice.")
    sys.exit(bool(found.failed or found.faults))


if __name__ == "__main__":
    main()
