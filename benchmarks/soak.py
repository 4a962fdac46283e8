"""Kill the real bot's process again and again during play, and check that nothing is lost.

The players only ever press the buttons in front of them, so play goes on only if old buttons work.
After each restart they first keep still, until every message has caught up by itself.
"""

import argparse
import asyncio
import random
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from benchmarks.loopback import audit
from benchmarks.loopback.party import Party
from benchmarks.loopback.process import BotProcess, launched, until
from benchmarks.loopback.scratch import scratch_database
from benchmarks.loopback.server import loopback_discord
from benchmarks.loopback.world import World

_LONGEST_PLAY = 1.0
_CATCH_UP_WITHIN = 60.0
_BETWEEN_TAPS = 0.03


@dataclass
class Findings:
    kills: int = 0
    unanswered: int = 0  # moves that a kill caught between the tap and its answer
    moves: int = 0
    games: int = 0
    faults: list[str] = field(default_factory=list)


def _parties(world: World, count: int) -> list[Party]:
    parties = []
    for index in range(count):
        people = [world.add_person() for _ in range(2 + index % 2)]
        parties.append(Party(world, world.add_channel(world.add_guild()), people))
    return parties


async def _play_on(party: Party, game: str) -> None:
    while True:
        if not party.games or party.game.over:
            await party.open_game(game)
        elif not party.game.turn:
            await party.fill_lobby()
        await party.play(pause=_BETWEEN_TAPS)


async def _catch_up(address: str, parties: list[Party]) -> list[str]:
    give_up_at = time.monotonic() + _CATCH_UP_WITHIN
    while True:
        stale = await audit.stale_messages(address, parties)
        if not stale or time.monotonic() > give_up_at:
            return stale
        await asyncio.sleep(0.1)


def _accepted(parties: list[Party]) -> int:
    return sum(tap.accepted for party in parties for game in party.games for tap in game.moves)


async def _play_until_killed(bot: BotProcess, parties: list[Party], rng: random.Random) -> None:
    games, before = ("cubirds", "cubirds", "astrobirdz"), _accepted(parties)
    players = [asyncio.create_task(_play_on(p, games[i % 3])) for i, p in enumerate(parties)]
    try:
        await until(lambda: _accepted(parties) > before, "a move to be accepted")
        await asyncio.sleep(rng.uniform(0, _LONGEST_PLAY))
        await bot.kill()
        for player in players:
            if player.done():
                player.result()
    finally:
        for player in players:
            player.cancel()


async def soak(
    folder: Path,
    kills: int,
    tables: int,
    server_url: str | None = None,
    progress: Callable[[str], None] = lambda line: None,
) -> Findings:
    found, rng = Findings(), random.Random()
    async with scratch_database(folder, server_url) as address, loopback_discord() as discord:
        parties = _parties(discord.world, tables)
        while not found.faults:
            async with launched(discord.port, folder, "run", BIRDTABLE_DATABASE=address) as bot:
                await bot.ready()
                found.faults += await _catch_up(address, parties)
                if found.faults or found.kills == kills:
                    break
                await _play_until_killed(bot, parties, rng)
            found.kills += 1
            found.faults += (line for line in bot.lines if " ERROR " in line)
            progress(f"kill {found.kills}: {_accepted(parties):,} moves acknowledged")
        found.faults += await audit.wrong_moves(address, parties)
    games = [game for party in parties for game in party.games]
    found.moves, found.games = _accepted(parties), sum(game.over for game in games)
    found.unanswered = sum(not tap.interaction.answer.done() for g in games for tap in g.moves)
    return found


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.soak", description=__doc__)
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--tables", type=int, default=6)
    parser.add_argument("--database", metavar="URL", help="a PostgreSQL server on 127.0.0.1")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        found = asyncio.run(soak(Path(folder), given.kills, given.tables, given.database, print))
    print(
        f"{found.kills} kills, which caught {found.unanswered:,} moves unanswered. "
        f"{found.moves:,} moves acknowledged, {found.games:,} games finished."
    )
    print("\n".join(found.faults) or "None lost, none applied twice, and every message caught up.")
    sys.exit(bool(found.faults))


if __name__ == "__main__":
    main()
