"""Kill the real bot's process again and again during mixed play, and check that nothing is lost.

The players only ever press the buttons in front of them, so play goes on only if old buttons work.
After each restart they first keep still, until every message has caught up by itself. Only a guest
or a daily player whose token was not yet stored then has to ask for theirs again.

With --events, a tournament, a weekly night and people who look for games go on meanwhile.
"""

import argparse
import asyncio
import random
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from contextlib import AsyncExitStack
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from benchmarks.soak_events import Events
from bot.storage.opening import open_database
from tests.harness.loopback import audit, kinds
from tests.harness.loopback.balancer import balancer, free_port
from tests.harness.loopback.forking import forked
from tests.harness.loopback.midlife import store_daily_deals
from tests.harness.loopback.panel_parties import gather
from tests.harness.loopback.party import Party
from tests.harness.loopback.process import BotProcess, until
from tests.harness.loopback.results_audit import wrong_results
from tests.harness.loopback.scratch import scratch_database
from tests.harness.loopback.server import Discord, loopback_discord

_LONGEST_PLAY = 1.0
_CATCH_UP_WITHIN = 60.0
_BALANCER_NOTICES = 1.1
_BETWEEN_TAPS = 0.03
_COMPUTER_PAUSE = 0.05
_WORKERS_EVERY = 10
_ASKS = 3
_ENOUGH_FOR_EVERY_KIND = 100  # kills, after which a kind that never moved is stuck
_HARD_PLAYS_IN = 0.25  # of the lives without workers, where its search holds up every other table


@dataclass
class Findings:
    kills: int = 0
    with_workers: int = 0  # of those, the bots that had worker processes
    unanswered: int = 0  # moves that a kill caught between the tap and its answer
    asked_again: int = 0  # times that people had to, for want of a token
    asks_unanswered: int = 0
    moves_by_kind: Counter[str] = field(default_factory=Counter)
    games_by_kind: Counter[str] = field(default_factory=Counter)  # finished
    events: Counter[str] = field(default_factory=Counter)  # finished, by kind
    faults: list[str] = field(default_factory=list)

    @property
    def moves(self) -> int:
        return self.moves_by_kind.total()


async def play_on(party: Party, pause: float = _BETWEEN_TAPS) -> None:
    while True:
        await party.be_seated()
        await party.play(pause=pause)


def _accepted(party: Party, since_game: int = 0) -> int:
    return sum(tap.accepted for game in party.games[since_game:] for tap in game.moves)


class _Soak:
    """One database and one Discord, which outlive bot after bot."""

    def __init__(
        self, discord: Discord, folder: Path, address: str, tables: int, found: Findings
    ) -> None:
        self._port, self._folder, self._address = discord.port, folder, address
        self._found, world = found, discord.world
        self._parties = [gather(world, kind, world.add_guild()) for kind in _crowd(tables)]
        for index, party in enumerate(self._parties):
            party.first_game = index
        self._endpoint, self._interactions_port = world.endpoint, 0
        self._companion: BotProcess | None = None
        self.events: Events | None = None

    async def add_balancer(self, stack: AsyncExitStack) -> None:
        """Presses are then shared with a second process, which has no shard and is never killed."""
        ports = self._interactions_port, other = free_port(), free_port()
        self._endpoint.url = await stack.enter_async_context(balancer(ports))
        settings = self._settings(workers=False, port=other) | {"BIRDTABLE_SHARDS": "none"}
        self._companion = await stack.enter_async_context(
            forked(self._port, self._folder, **settings)
        )
        await self._companion.ready()

    def _settings(self, workers: bool, port: int) -> dict[str, object]:
        return {
            "BIRDTABLE_DATABASE": self._address,
            "BIRDTABLE_COMPUTER_PAUSE": _COMPUTER_PAUSE,
            "BIRDTABLE_WORKERS": None if workers else 0,
            "BIRDTABLE_INTERACTIONS_PORT": port or None,
        }

    async def one_life(self, workers: bool, kill: bool) -> None:
        settings = self._settings(workers, self._interactions_port)
        if self.events and kill:
            self.events.add_servers()
        async with forked(self._port, self._folder, **settings) as bot:
            await bot.ready()
            if self._companion:
                await asyncio.sleep(_BALANCER_NOTICES)
            faults = await self._catch_up()
            if self.events and not faults:
                await (self.events.begin() if kill else self.events.finish())
            if kill and not faults:
                faults = await self._play_until_killed(bot, workers)
                self._found.kills += 1
                self._found.with_workers += workers
        faults += (line for line in bot.lines if " ERROR " in line)
        if faults:
            self._found.faults += [*faults, f"The end of that bot's log:\n{bot.log[-4000:]}"]

    async def _catch_up(self) -> list[str]:
        if stale := await self._stale_in_the_end(unaided=True):
            return stale
        by_token = [party for party in self._parties if party.kind.venue != "server"]
        behind = await audit.parties_behind(self._address, by_token)
        self._found.asked_again += len(behind)
        await asyncio.gather(*map(self._look_again, behind))
        return await self._stale_in_the_end(unaided=False) if behind else []

    async def _look_again(self, party: Party) -> None:
        """A tap that misses Discord's deadline is shown as failed, so a person would repeat it."""
        for _ in range(_ASKS):
            if await party.look_again():
                return
            self._found.asks_unanswered += 1

    async def _stale_in_the_end(self, unaided: bool) -> list[str]:
        give_up_at, waiting = time.monotonic() + _CATCH_UP_WITHIN, self._parties
        while waiting := list(await audit.parties_behind(self._address, waiting, unaided)):
            if time.monotonic() > give_up_at:
                return await audit.stale_messages(self._address, waiting, unaided)
            await asyncio.sleep(0.25)
        return []

    async def _play_until_killed(self, bot: BotProcess, workers: bool) -> list[str]:
        hard_too = workers or random.random() < _HARD_PLAYS_IN
        playing = [each for each in self._parties if hard_too or "hard" not in each.kind.computers]
        current = {party: max(0, len(party.games) - 1) for party in self._parties}

        def accepted() -> int:
            return sum(_accepted(party, game) for party, game in current.items())

        before, players = accepted(), [asyncio.create_task(play_on(p)) for p in playing]
        try:
            await until(lambda: accepted() > before or not bot.running, "a move to be accepted")
            await asyncio.sleep(random.uniform(0, _LONGEST_PLAY))
            if not bot.running:
                return ["the bot died by itself"]
            await bot.kill()
            for player in players:
                if player.done():
                    player.result()
            return []
        finally:
            for player in players:
                player.cancel()

    async def check_the_database(self) -> None:
        found = self._found
        faults = await audit.wrong_moves(self._address, self._parties)
        faults += await wrong_results(self._address)
        if self.events:
            faults += await self.events.faults(self._address)
            found.events += self.events.counts
        if self._companion:
            faults += (line for line in self._companion.lines if " ERROR " in line)
        found.faults += faults
        for party in self._parties:
            found.moves_by_kind[party.kind.name] += _accepted(party)
            found.games_by_kind[party.kind.name] += sum(game.over for game in party.games)
            taps = (tap for game in party.games for tap in game.moves)
            found.unanswered += sum(not tap.interaction.answer.done() for tap in taps)


def _crowd(tables: int) -> list[kinds.Kind]:
    """Two play wherever more need not, so that more games end."""
    crowd = kinds.mixed(tables)
    return [k._replace(people=min(k.people, 2 + index % 2)) for index, k in enumerate(crowd)]


async def soak(
    folder: Path,
    kills: int,
    tables: int,
    server_url: str | None = None,
    progress: Callable[[str], None] = lambda line: None,
    parallel: int = 1,
    workers_every: int = _WORKERS_EVERY,
    with_balancer: bool = False,
    with_events: bool = False,
) -> Findings:
    """`parallel` soaks share out the kills, and all stop at the first fault."""
    found, numbers = Findings(), iter(range(kills))

    async def keep_killing(this: _Soak) -> None:
        while not found.faults and (number := next(numbers, None)) is not None:
            await this.one_life(workers=(number + 1) % workers_every == 0, kill=True)
            progress(f"kill {found.kills}")
        if not found.faults:
            await this.one_life(workers=False, kill=False)

    async with AsyncExitStack() as stack:
        soaks = []
        for _ in range(parallel):  # one at a time, as Alembic cannot run two migrations at once
            own = Path(tempfile.mkdtemp(dir=folder))
            address = await stack.enter_async_context(scratch_database(own, server_url))
            async with open_database(address) as database:
                await store_daily_deals(database)
            discord = await stack.enter_async_context(loopback_discord())
            soaks.append(_Soak(discord, own, address, tables, found))
            if with_events:
                soaks[-1].events = Events(discord.world)
            if with_balancer:
                await soaks[-1].add_balancer(stack)
        async with asyncio.TaskGroup() as group:
            for each in soaks:
                group.create_task(keep_killing(each))
        for each in soaks:
            await each.check_the_database()
    if found.kills >= _ENOUGH_FOR_EVERY_KIND:
        found.faults += (f"{kind}: no move" for kind, n in found.moves_by_kind.items() if not n)
    return found


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.soak", description=__doc__)
    add = parser.add_argument
    add("--kills", type=int, default=200, help="in all")
    add("--tables", type=int, default=len(kinds.MIXED), help="in each soak; 8 has one of each kind")
    add("--parallel", type=int, default=1, metavar="N", help="independent soaks, side by side")
    add(
        "--workers-every",
        type=int,
        default=_WORKERS_EVERY,
        metavar="N",
        help="every Nth bot has worker processes, which take seconds to start; the rest, threads",
    )
    add("--database", metavar="URL", help="a PostgreSQL server on 127.0.0.1")
    add("--balancer", action="store_true", help="share presses with a second process, by Caddy")
    add("--events", action="store_true", help="keep tournaments, nights and matchmaking going")
    given, began = parser.parse_args(), time.monotonic()
    if min(given.kills, given.tables, given.parallel, given.workers_every) < 1:
        parser.error("--kills, --tables, --parallel and --workers-every must be at least 1")
    if given.balancer and not given.database:
        parser.error("two processes need a PostgreSQL to share: give --database")

    def progress(line: str) -> None:
        print(f"{line}, after {time.monotonic() - began:.0f} s", flush=True)

    with tempfile.TemporaryDirectory() as folder:
        run = partial(soak, Path(folder), given.kills, given.tables, given.database, progress)
        found = asyncio.run(run(given.parallel, given.workers_every, given.balancer, given.events))
    print(
        f"{found.kills:,} kills, {found.with_workers:,} of them with worker processes, at "
        f"{(time.monotonic() - began) / max(1, found.kills):.2f} s a kill. "
        f"They caught {found.unanswered:,} moves unanswered, and people asked again for a message "
        f"{found.asked_again:,} times, with {found.asks_unanswered:,} asks unanswered.\n"
        f"{found.moves:,} moves acknowledged, {found.games_by_kind.total():,} games finished."
    )
    for name, moves in found.moves_by_kind.items():
        print(f"  {name:<18}{moves:,} moves, {found.games_by_kind[name]:,} games")
    for name, count in found.events.items():
        print(f"  {name}: {count:,}")
    well = "None lost, none applied twice, one result a game, and every message caught up."
    print("\n".join(found.faults) or well)
    sys.exit(bool(found.faults))


if __name__ == "__main__":
    main()
