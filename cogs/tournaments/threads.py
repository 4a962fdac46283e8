"""A thread for each pairing. Any process may make one, so the server need not be in the cache."""

import asyncio
import re
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from math import inf

import discord
from cachetools import TTLCache

from bot.tables.parts import is_live
from bot.tournaments.director import NoThreadError
from bot.tournaments.model import Tournament
from cogs.delivery.refusals import CHANNEL_GONE, NO_PERMISSION, is_lasting
from cogs.delivery.threads import ThreadMaker
from cogs.delivery.transport import FAILURES, Transport
from cogs.tournaments.messages import plain_thread_name, thread_name
from games.words import in_language

_DAY, _WEEK = 1440, 10080  # These are in minutes.
_PATIENCE = 15.0


@contextmanager
def _unless_refused() -> Iterator[None]:
    """Raise NoThreadError if waiting may help, or the channel is gone. Let other refusals go."""
    try:
        yield
    except FAILURES as error:
        if not is_lasting(error):
            raise NoThreadError("no_thread") from None
        if error.code in (*CHANNEL_GONE, *NO_PERMISSION):
            raise NoThreadError("no_permission" if error.code in NO_PERMISSION else None) from None


def _words(name: str) -> list[str]:
    return re.findall(r"\w+", name)  # Discord may drop a name's punctuation.


@dataclass(frozen=True)
class TournamentThreads:
    client: discord.Client
    transport: Transport
    maker: ThreadMaker
    # Discord has just kept a thread waiting in these channels, and would keep the next one too.
    _held_up: TTLCache[int, None] = field(
        default_factory=lambda: TTLCache(inf, _PATIENCE, time.monotonic)
    )

    async def find(self, tournament: Tournament) -> Mapping[int, int]:
        """Making a thread takes no nonce, so one made just before a crash is found by its name."""
        ours: dict[int, list[str]] = {}
        with _unless_refused():
            async with self.transport.counted():
                active = await self.client.http.get_active_threads(tournament.guild_id)
            ours = {
                int(thread["id"]): _words(thread["name"])
                for thread in active["threads"]
                if int(thread["parent_id"]) == tournament.channel_id
                and self.client.user
                and int(thread["owner_id"]) == self.client.user.id
                and int(thread["id"]) > tournament.id  # Both ids begin with their time of creation.
            }
        with in_language(tournament.language):
            starts = {i: _words(plain_thread_name(tournament, i)) for i in tournament.undecided}
        return {
            index: thread_id
            for index, start in starts.items()
            for thread_id, words in ours.items()
            if words[: len(start)] == start
        }

    async def make(self, tournament: Tournament, index: int) -> int | None:
        with in_language(tournament.language):
            names = thread_name(tournament, index), plain_thread_name(tournament, index)
        if tournament.channel_id in self._held_up:
            raise NoThreadError("no_thread")
        idle = _DAY if is_live(tournament.pace) else _WEEK
        with _unless_refused():
            try:
                async with asyncio.timeout(_PATIENCE):
                    return await self.maker.make(tournament.channel_id, *names, idle)
            except TimeoutError:
                self._held_up[tournament.channel_id] = None
                raise
        return None
