"""Tournaments, weekly nights and searches for games, which go on while a soak kills the bot."""

import asyncio
import random
from collections import Counter

from benchmarks.matchmaking import kills as matchmaking
from benchmarks.tournament import kills as tournament
from benchmarks.tournament.field import Field
from tests.harness.loopback.process import until
from tests.harness.loopback.world import World

_TOURNAMENTS, _NIGHTS, _SEARCHES = "tournaments", "weekly nights", "searches of 16"
_ROUNDS, _ENTRANTS, _IN_A_GROUP = 3, 8, 4
_SEEKERS = 4 * _IN_A_GROUP
_TO_CHECK_IN, _ENDS_WITHIN = 85.0, 1200.0  # The bot is dead for most of these times.


class Events:
    """One of each kind is always under way. The next begins with the bot's next life."""

    def __init__(self, world: World) -> None:
        self.counts, self._world = Counter[str](), world
        self._fields: list[Field] = []
        self._seekers: list[matchmaking.Seeker] = []
        self._new_fields: dict[str, Field] = {}
        self._running: dict[str, asyncio.Task[None]] = {}

    def _is_due(self, kind: str) -> bool:
        if kind in self._running and self._running[kind].done():
            self._running.pop(kind).result()
            self.counts[kind] += 1
        return kind not in self._running

    def add_servers(self) -> None:
        """Call this before the bot starts, so that it knows them."""
        sizes = {_TOURNAMENTS: _ENTRANTS, _NIGHTS: tournament.AT_A_NIGHT}
        self._new_fields = {k: Field(self._world, n) for k, n in sizes.items() if self._is_due(k)}
        self._fields += self._new_fields.values()
        if self._is_due(_SEARCHES):
            self._seekers += matchmaking.gather_seekers(self._world, _SEEKERS, _IN_A_GROUP)

    async def begin(self) -> None:
        """The organisers tap only once, so the bot must live through this."""
        if cup := self._new_fields.get(_TOURNAMENTS):
            await cup.sign_up(_ROUNDS)
            await cup.press(cup.organiser, "cup-begin")
            self._running[_TOURNAMENTS] = asyncio.create_task(_play_out(cup))
        if night := self._new_fields.get(_NIGHTS):
            await night.create_night(_ROUNDS, _TO_CHECK_IN)
            self._running[_NIGHTS] = asyncio.create_task(_hold_night(night))
        if _SEARCHES not in self._running:
            self._running[_SEARCHES] = asyncio.create_task(_seek(self._seekers[-_SEEKERS:]))

    async def finish(self) -> None:
        await asyncio.gather(*self._running.values())
        self.counts.update(list(self._running))

    async def faults(self, address: str) -> list[str]:
        """A soak that stopped at a fault leaves events half done, and so they are not judged."""
        if unfinished := [task for task in self._running.values() if task.cancel()]:
            await asyncio.wait(unfinished)
            return []
        events, searches = tournament.Findings(), matchmaking.Findings()
        for each in self._fields:
            await tournament.audit_event(address, each, events)
        await matchmaking.audit_seekers(address, self._seekers, searches)
        self.counts["their tables"] = events.tables + searches.tables
        return events.faults + searches.faults


async def _play_out(cup: Field) -> None:
    async with cup.playing(random.Random()):
        await until(lambda: cup.over, "an event to end", _ENDS_WITHIN)


async def _hold_night(night: Field) -> None:
    await night.until_check_in()
    await asyncio.gather(*map(night.enter, night.people))
    await _play_out(night)
    await night.until_next_sign_up(_ENDS_WITHIN)
    await asyncio.gather(*map(night.enter, night.people))


async def _seek(seekers: list[matchmaking.Seeker]) -> None:
    async with asyncio.timeout(_ENDS_WITHIN):
        await asyncio.gather(*(each.seek() for each in seekers))
