"""A thread for each pairing. Any process may make one, so the server need not be in the cache."""

import asyncio
import re
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from math import inf

import discord
from cachetools import TTLCache

from bot.tables.store import TableStore
from bot.times import HOUR
from bot.tournaments.model import GameId, Tournament
from bot.tournaments.opening import NoThreadError
from cogs.delivery.refusals import CHANNEL_GONE, NO_PERMISSION, is_lasting
from cogs.delivery.threads import PATIENCE, ThreadMaker, idle_minutes_for
from cogs.delivery.transport import FAILURES, Transport
from cogs.tournaments.words import entrant_names
from games.words import in_language, listed, tr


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


def _plain_name(tournament: Tournament, game: GameId) -> str:
    """A game's thread begins with this. It is unique, so the thread can be found again by it."""
    number = f"{game.table + 1}{'b' if tournament.pairing(game).dealt_again else ''}"
    about = {"round": game.round + 1, "number": number}
    return {
        "single": tr("Round {round}, table {number}", **about),
        "league": tr("League round {round}, table {number}", **about),
        "weekly": tr("Night round {round}, table {number}", **about),
    }[tournament.kind]


def _name(tournament: Tournament, game: GameId) -> str:
    names, table = entrant_names(tournament), _plain_name(tournament, game)
    who = [names[each] for each in tournament.pairing(game).players]
    if len(who) == 2:
        name = tr("{table}: {first} v {second}", table=table, first=who[0], second=who[1])
    else:
        name = tr("{table}: {names}", table=table, names=listed(who))
    # Discord allows 100 UTF-16 code units.
    return name.encode("utf-16-le")[:200].decode("utf-16-le", "ignore").strip()


@dataclass(frozen=True)
class TournamentThreads:
    client: discord.Client
    transport: Transport
    maker: ThreadMaker
    tables: TableStore
    now: Callable[[], float]
    # Discord has just kept a thread waiting in these channels, and would keep the next one too.
    _held_up: TTLCache[int, None] = field(
        default_factory=lambda: TTLCache(inf, PATIENCE, time.monotonic)
    )

    async def find(self, tournament: Tournament) -> Mapping[GameId, int]:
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
            starts = {g: _words(_plain_name(tournament, g)) for g in tournament.undecided}
        return {
            game: thread_id
            for game, start in starts.items()
            for thread_id, words in ours.items()
            if words[: len(start)] == start
        }

    async def make(self, tournament: Tournament, game: GameId) -> int | None:
        with in_language(tournament.language):
            names = _name(tournament, game), _plain_name(tournament, game)
        if tournament.channel_id in self._held_up:
            raise NoThreadError("no_thread")
        idle = idle_minutes_for(tournament.pace)
        with _unless_refused():
            try:
                async with asyncio.timeout(PATIENCE):
                    return await self.maker.make(tournament.channel_id, *names, idle)
            except TimeoutError:
                self._held_up[tournament.channel_id] = None
                raise
        return None

    async def archive(self, thread_id: int) -> float | None:
        """If Discord refuses, the thread is left to archive itself once it is idle."""
        if await self.tables.readable_in(thread_id):  # Its players have begun a game of their own.
            return self.now() + HOUR
        try:
            await self.transport.archive_thread(thread_id)
        except FAILURES as error:
            return None if is_lasting(error) else self.now() + HOUR
        return None
