"""Opening the threads and tables of a tournament's games.

A crash can come between any two steps, so each starts from what is stored. A round is stored before
its threads are made, and a thread before its table, and each is looked for before it is made.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Protocol

from bot.people.store import PeopleStore
from bot.storage.jobs import Job
from bot.tables import ending, presence
from bot.tables.model import Options, Seat, Table
from bot.tables.parts import Venue
from bot.tables.service import ChannelTakenError, NoRoomError, Opening, TableService
from bot.tournaments import progress
from bot.tournaments.model import GameId, Tournament, Wait, WaitCause
from bot.tournaments.policy import ADVANCE, TournamentPolicy
from bot.tournaments.store import TournamentStore
from games.registry import GAMES


class NoThreadError(Exception):
    def __init__(self, cause: WaitCause | None) -> None:
        self.cause = cause  # This is None if the channel is gone.


class Threads(Protocol):
    """Threads for the undecided games. Both calls can raise NoThreadError."""

    async def find(self, tournament: Tournament) -> Mapping[GameId, int]: ...

    async def make(self, tournament: Tournament, game: GameId) -> int | None:
        """Return None if Discord will not make it under any name."""


@dataclass
class TableOpener:
    store: TournamentStore
    tables: TableService
    people: PeopleStore
    threads: Threads
    now: Callable[[], float]

    async def opened_before(self, tournament: Tournament, game: GameId) -> int | None:
        """Find a table that was opened just before the process died, and so was never noted."""
        thread_id = tournament.pairing(game).thread_id
        # Games with no thread share a channel, so the others' tables are found there too.
        noted = {each.table_id for _, each in tournament.games()}
        players = {seat.user_id for seat in _seats(tournament, game)}
        for table_id in await self.store.tables_in(tournament, thread_id) if thread_id else ():
            if table_id in noted:
                continue
            table = await self.tables.get(table_id)
            is_ours = table.policy.on_end_job == Job(ADVANCE, tournament.id)
            if is_ours and {*table.user_ids} <= players:
                return table_id
        return None

    async def open_all(self, tournament: Tournament) -> Tournament:
        """Open the tables one at a time, as Discord limits how fast threads are made."""
        change = partial(self.store.change, tournament.id)
        waiting = partial(progress.kept_waiting, outages=self.tables.cluster.outages_anywhere())
        found: Mapping[GameId, int] | None = None
        for game, pairing in tournament.undecided.items():
            if pairing.table_id or not _can_be_played(tournament, game):
                continue
            try:
                await self.tables.require_room(_venue(tournament, 0), _seats(tournament, game))
                if pairing.thread_id is None:
                    found = await self.threads.find(tournament) if found is None else found
                    thread_id = found.get(game) or await self.threads.make(tournament, game)
                    tournament = await change(
                        partial(Tournament.with_pairing, game=game, thread_id=thread_id)
                        if thread_id
                        else partial(progress.without_thread, game=game)
                    )
                if _can_be_played(tournament, game):
                    tournament = await self._open(tournament, game)
            except NoRoomError as refusal:
                wait = _wait_for_room(tournament, game, refusal.user_id, self.now())
                tournament = await change(partial(waiting, game=game, wait=wait))
            except ChannelTakenError:
                tournament = await change(partial(progress.thread_taken, game=game))
            except NoThreadError as refusal:
                if refusal.cause is None:
                    return await self.store.cancel(tournament.id, "channel_gone")
                wait = Wait(refusal.cause, self.now())
                tournament = await change(partial(waiting, game=game, wait=wait))
                if refusal.cause == "no_permission":  # Every other thread would be refused too.
                    break
        return tournament

    async def _open(self, tournament: Tournament, game: GameId) -> Tournament:
        rules, pace = GAMES[tournament.game], tournament.pace
        seats = [await self.people.as_preferred(seat) for seat in _seats(tournament, game)]
        opening = Opening(
            rules,
            _venue(tournament, tournament.pairing(game).thread_id or 0),
            tuple(seats),
            Options(pace, hints=False, game=rules.match_options),
            tournament.language,
            deal=True,
            first=progress.due_first(tournament, game),
            policy=TournamentPolicy.at_deal(
                tournament.id, game.round + 1, pace, len(seats), self.now()
            ),
        )
        table = await self.tables.open(opening)
        tournament = await self.store.change(
            tournament.id, partial(progress.table_opened, game=game, table=table)
        )
        # Someone's erasure may have looked for their tables a moment too soon.
        for user_id in set(table.user_ids) - set(tournament.user_ids):
            await self.tables.change(table.id, partial(_never_seated, user_id))
        return tournament


def _never_seated(user_id: int, table: Table, now: float) -> Table:
    """A larger table plays on without them. At a table of two, nobody is rated for it."""
    if len(table.active) == 2:
        table = ending.close(table, "deserted", now)
    return presence.forget(table, user_id, -(table.id + (table.seat_of(user_id) or 0)), now)


def _can_be_played(tournament: Tournament, game: GameId) -> bool:
    return tournament.is_open and {*tournament.pairing(game).players} <= {*tournament.active}


def _venue(tournament: Tournament, thread_id: int) -> Venue:
    if thread_id == tournament.channel_id:
        return Venue("server", thread_id, tournament.guild_id, channel_lost="no_thread")
    return Venue("server", thread_id, tournament.guild_id, parent_id=tournament.channel_id)


def _seats(tournament: Tournament, game: GameId) -> list[Seat]:
    return [tournament.entrants[each].seat for each in tournament.pairing(game).players]


def _wait_for_room(tournament: Tournament, game: GameId, user_id: int | None, now: float) -> Wait:
    players = tournament.pairing(game).players
    busy = tuple(each for each in players if user_id and tournament.entrant_of(user_id) == each)
    return Wait("player_busy" if busy else "server_full", now, busy)
