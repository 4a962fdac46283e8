"""Keeping a tournament going: taking results, pairing rounds and opening tables.

A crash can come between any two steps, so each starts from what is stored. A round is stored before
its threads are made, and a thread before its table, and each is looked for before it is made.
"""

import asyncio
import random
from collections.abc import Awaitable, Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Protocol

from bot.errors import DamagedTableError
from bot.outages import time_lost
from bot.people.store import PeopleStore
from bot.servers.store import MemberStore
from bot.storage.jobs import Job
from bot.tables import ending, presence
from bot.tables.model import Options, Seat, Table
from bot.tables.parts import Venue
from bot.tables.service import ChannelTakenError, NoRoomError, Opening, TableService
from bot.tables.store import TableStore
from bot.times import MINUTE
from bot.tournaments import entries, progress
from bot.tournaments.model import ROUND_LENGTHS, SIGN_UP_LASTS, Tournament, Wait, WaitCause
from bot.tournaments.policy import ADVANCE, TournamentPolicy, policy_of
from bot.tournaments.store import TournamentStore
from games.registry import GAMES

_SOONEST_RETRY, _LONGEST_SLEEP = 20.0, 10 * MINUTE


class NoThreadError(Exception):
    def __init__(self, cause: WaitCause | None) -> None:
        self.cause = cause  # This is None if the channel is gone.


class Threads(Protocol):
    """Threads for the latest round's pairings, by index. Both calls can raise NoThreadError."""

    async def find(self, tournament: Tournament) -> Mapping[int, int]: ...

    async def make(self, tournament: Tournament, index: int) -> int | None:
        """Return None if Discord will not make it under any name."""


@dataclass
class Director:
    store: TournamentStore
    table_store: TableStore
    tables: TableService
    people: PeopleStore
    members: MemberStore
    threads: Threads
    # Given a server, a channel and some people, this returns those who cannot view the channel,
    # and whether each is still a member.
    outsiders: Callable[[int, int, Iterable[int]], Awaitable[Mapping[int, bool]]]
    now: Callable[[], float]

    async def advance(self, tournament_id: int) -> float | None:
        """Take the tournament's next step. Storing any change requests this job again."""
        tournament = await self.store.load(tournament_id)
        if tournament is None or not tournament.is_open:
            return None
        barred = await self.members.barred_among(tournament.guild_id, tournament.user_ids)
        after = entries.without_barred(tournament, barred)
        expires_at = tournament.created_at + SIGN_UP_LASTS
        if after.status == "sign_up" and self.now() >= expires_at:
            after = entries.cancel(after, "never_begun", self.now())
        for index in after.undecided:
            after = await self._with_result(after, index)
        if after.status == "playing" and not after.undecided:
            after, rng = await self._without_outsiders(after), random.SystemRandom()
            after = await asyncio.to_thread(progress.next_round, after, rng, self.now())
        if after != tournament:
            await self.store.swap(tournament, after)
            return self.now()
        if tournament.status == "sign_up":
            return expires_at
        tournament = await self._open_tables(tournament)
        waited = (self.now() - each.wait.since for each in tournament.pairings if each.wait)
        return self.now() + min([_LONGEST_SLEEP, *(max(_SOONEST_RETRY, w / 4) for w in waited)])

    async def _without_outsiders(self, tournament: Tournament) -> Tournament:
        """Before each round, withdraw whoever may no longer see its tables."""
        if len(tournament.rounds) == tournament.length:
            return tournament
        playing = (tournament.entrants[each].seat.user_id or 0 for each in tournament.active)
        outsiders = await self.outsiders(tournament.guild_id, tournament.channel_id, playing)
        tournament = entries.without_outsiders(tournament, outsiders)
        # Hiding the channel must win no title, and leaving the server must deny nobody one.
        if any(outsiders.values()) and len(tournament.active) < 2:
            return entries.cancel(tournament, "hidden", self.now())
        return tournament

    async def _with_result(self, tournament: Tournament, index: int) -> Tournament:
        pairing = tournament.pairings[index]
        try:
            table_id = pairing.table_id or await self._opened_before(tournament, index)
            table = await self._with_outages_noted(table_id) if table_id else None
        except DamagedTableError:
            return progress.decided(tournament, index)
        if table_id is None:
            return progress.walkover(tournament, index)
        if table is None:  # The table has been pruned.
            return progress.decided(tournament, index)
        if pairing.table_id is None:
            tournament = progress.table_opened(tournament, index, table_id)
        return tournament if table.is_open else progress.table_ended(tournament, index, table)

    async def _with_outages_noted(self, table_id: int) -> Table | None:
        """Store recent outages in the table now, since only the latest few are remembered."""
        table = await self.table_store.load(table_id)
        if table and table.is_open:
            outages = await self.tables.outages_at(table)
            if time_lost(outages, policy_of(table).counted_to, self.now()):
                return await self.tables.change(table_id, lambda latest, _: replace(latest))
        return table

    async def _opened_before(self, tournament: Tournament, index: int) -> int | None:
        """Find a table that was opened just before the process died, and so was never noted."""
        thread_id = tournament.pairings[index].thread_id
        # Games that got no thread share one channel.
        noted = {pairing.table_id for each in tournament.rounds for pairing in each.pairings}
        pair = {seat.user_id for seat in _seats(tournament, index)}
        for table_id in await self.store.tables_in(tournament, thread_id) if thread_id else ():
            if table_id in noted:
                continue
            table = await self.tables.get(table_id)
            if table.policy.on_end_job == Job(ADVANCE, tournament.id) and {*table.user_ids} <= pair:
                return table_id
        return None

    async def _open_tables(self, tournament: Tournament) -> Tournament:
        """Open the round's tables one at a time, as Discord limits how fast threads are made."""
        change = partial(self.store.change, tournament.id)
        waiting = partial(progress.kept_waiting, outages=self.tables.cluster.outages_anywhere())
        found: Mapping[int, int] | None = None
        for index in tournament.undecided:
            pairing = tournament.pairings[index]
            if pairing.table_id or not _can_be_played(tournament, index):
                continue
            try:
                await self.tables.require_room(_venue(tournament, 0), _seats(tournament, index))
                if pairing.thread_id is None:
                    found = await self.threads.find(tournament) if found is None else found
                    thread_id = found.get(index) or await self.threads.make(tournament, index)
                    tournament = await change(
                        partial(Tournament.with_pairing, index=index, thread_id=thread_id)
                        if thread_id
                        else partial(progress.without_thread, index=index)
                    )
                if _can_be_played(tournament, index):
                    tournament = await self._open_table(tournament, index)
            except NoRoomError as refusal:
                wait = _wait_for_room(tournament, index, refusal.user_id, self.now())
                tournament = await change(partial(waiting, index=index, wait=wait))
            except ChannelTakenError:
                tournament = await change(partial(progress.thread_taken, index=index))
            except NoThreadError as refusal:
                if refusal.cause is None:
                    return await self.store.cancel(tournament.id, "channel_gone")
                wait = Wait(refusal.cause, self.now())
                tournament = await change(partial(waiting, index=index, wait=wait))
                if refusal.cause == "no_permission":  # Every other thread would be refused too.
                    break
        return tournament

    async def _open_table(self, tournament: Tournament, index: int) -> Tournament:
        rules, now = GAMES[tournament.game], self.now()
        ends_at = now + ROUND_LENGTHS[tournament.pace]
        opening = Opening(
            rules,
            _venue(tournament, tournament.pairings[index].thread_id or 0),
            tuple([await self.people.as_preferred(seat) for seat in _seats(tournament, index)]),
            Options(tournament.pace, hints=False, game=rules.match_options),
            tournament.language,
            deal=True,
            first=progress.due_first(tournament, index),
            policy=TournamentPolicy(tournament.id, ends_at, now, used=(0.0, 0.0)),
        )
        table = await self.tables.open(opening)
        tournament = await self.store.change(
            tournament.id, partial(progress.table_opened, index=index, table_id=table.id)
        )
        # Someone's erasure may have looked for their tables a moment too soon.
        for user_id in set(table.user_ids) - set(tournament.user_ids):
            await self.tables.change(table.id, partial(_never_seated, user_id))
        return tournament


def _never_seated(user_id: int, table: Table, now: float) -> Table:
    return presence.forget(ending.close(table, "deserted", now), user_id, 0, now)


def _can_be_played(tournament: Tournament, index: int) -> bool:
    return tournament.is_open and {*tournament.pairings[index].players} <= {*tournament.active}


def _venue(tournament: Tournament, thread_id: int) -> Venue:
    if thread_id == tournament.channel_id:
        return Venue("server", thread_id, tournament.guild_id, channel_lost="no_thread")
    return Venue("server", thread_id, tournament.guild_id, parent_id=tournament.channel_id)


def _seats(tournament: Tournament, index: int) -> list[Seat]:
    return [tournament.entrants[each].seat for each in tournament.pairings[index].players]


def _wait_for_room(tournament: Tournament, index: int, user_id: int | None, now: float) -> Wait:
    players = tournament.pairings[index].players
    busy = tuple(each for each in players if user_id and tournament.entrant_of(user_id) == each)
    return Wait("player_busy" if busy else "server_full", now, busy)
