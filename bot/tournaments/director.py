"""Keeping a tournament going: beginning it on time, taking results and seating rounds."""

import random
import secrets
from collections.abc import Awaitable, Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain

from bot.errors import DamagedTableError
from bot.outages import time_lost
from bot.servers.store import GuildStore, MemberStore
from bot.storage.jobs import Job, JobQueue
from bot.tables.model import Table
from bot.tables.parts import is_live
from bot.tables.service import TableService
from bot.tables.store import TableStore
from bot.tasks import search_in_thread
from bot.times import DAY, HOUR, MINUTE
from bot.tournaments import entries, progress, schedule
from bot.tournaments.model import SIGN_UP_LASTS, GameId, Tournament
from bot.tournaments.opening import TableOpener
from bot.tournaments.policy import policy_of
from bot.tournaments.store import TournamentStore

ARCHIVE = "archive"  # This kind of job archives the thread that is its subject.
_SOONEST_RETRY, _LONGEST_SLEEP = 20.0, 10 * MINUTE


@dataclass
class Director:
    store: TournamentStore
    table_store: TableStore
    tables: TableService
    guilds: GuildStore
    members: MemberStore
    jobs: JobQueue
    opener: TableOpener
    # Given a server, a channel and some people, this returns those who cannot view the channel,
    # and whether each is still a member.
    outsiders: Callable[[int, int, Iterable[int]], Awaitable[Mapping[int, bool]]]
    now: Callable[[], float]

    async def advance(self, tournament_id: int) -> float | None:
        """Take the tournament's next step. Storing any change requests this job again."""
        tournament = await self.store.load(tournament_id)
        if tournament is None:
            return None
        barred = await self.members.barred_among(tournament.guild_id, tournament.user_ids)
        after = entries.without_barred(tournament, barred)
        for game in tournament.undecided:
            after = await self._with_result(after, game)
            if after.pairing(game).points is not None:
                await self._archive_later(after, game)
        if not tournament.is_open:  # Games that outlast it change nothing.
            return None
        if after.status == "sign_up":
            after = await self._begun_if_due(after)
        elif progress.is_due(after, self.now()):
            after = await self._with_next_round(after)
        if after != tournament:
            await self.store.swap(tournament, after)
            return self.now()
        return self._next_step_at(await self.opener.open_all(tournament))

    def _next_step_at(self, tournament: Tournament) -> float:
        now, start, league = self.now(), tournament.start, tournament.league
        if tournament.status == "sign_up":
            return schedule.due_at(start, now) if start else tournament.created_at + SIGN_UP_LASTS
        waited = (now - each.wait.since for each in tournament.undecided.values() if each.wait)
        due = now + min([_LONGEST_SLEEP, *(max(_SOONEST_RETRY, each / 4) for each in waited)])
        return min(due, league.next_round_at) if league and tournament.has_rounds_left else due

    async def _begun_if_due(self, tournament: Tournament) -> Tournament:
        now = self.now()
        if tournament.start is None and now >= tournament.created_at + SIGN_UP_LASTS:
            return entries.cancel(tournament, "never_begun", now)
        outages = map(self.tables.cluster.outages_in, (tournament.guild_id, None))
        tournament = schedule.tick(tournament, now, list(chain(*outages)))
        if not schedule.is_due(tournament, now):
            return tournament
        outsiders = await self._outsiders(tournament)
        return schedule.begin_or_cancel(entries.without_outsiders(tournament, outsiders), now)

    async def _outsiders(self, tournament: Tournament) -> Mapping[int, bool]:
        playing = (tournament.entrants[each].seat.user_id or 0 for each in tournament.active)
        return await self.outsiders(tournament.guild_id, tournament.channel_id, playing)

    async def _with_next_round(self, tournament: Tournament) -> Tournament:
        """Before each round, withdraw whoever may no longer see its tables."""
        if len(tournament.rounds) != tournament.length:
            outsiders = await self._outsiders(tournament)
            tournament = entries.without_outsiders(tournament, outsiders)
            # Hiding the channel must win no title, and leaving the server must deny nobody one.
            if any(outsiders.values()) and len(tournament.active) < 2:
                return entries.cancel(tournament, "hidden", self.now())
        if weekly := tournament.weekly:
            season = (await self.guilds.settings(tournament.guild_id)).season
            tournament = replace(tournament, weekly=replace(weekly, season=season))
        rng = random.Random(secrets.randbits(64))  # The system's own is too slow for a search.
        return await search_in_thread(partial(progress.next_round, tournament, rng, self.now()))

    async def _with_result(self, tournament: Tournament, game: GameId) -> Tournament:
        pairing = tournament.pairing(game)
        try:
            table_id = pairing.table_id or await self.opener.opened_before(tournament, game)
            table = await self._with_outages_noted(table_id) if table_id else None
        except DamagedTableError:
            return progress.decided(tournament, game)
        if table_id is None and tournament.is_open:
            return progress.without_dropouts(tournament, game)
        if table is None:  # It has been pruned, or will now never be opened.
            return progress.decided(tournament, game)
        if pairing.table_id is None:
            tournament = progress.table_opened(tournament, game, table)
        return tournament if table.is_open else progress.table_ended(tournament, game, table)

    async def _with_outages_noted(self, table_id: int) -> Table | None:
        """Store recent outages in the table now, since only the latest few are remembered."""
        table = await self.table_store.load(table_id)
        if table and table.is_open:
            outages = await self.tables.outages_at(table)
            if time_lost(outages, policy_of(table).counted_to, self.now()):
                return await self.tables.change(table_id, lambda latest, _: replace(latest))
        return table

    async def _archive_later(self, tournament: Tournament, game: GameId) -> None:
        """The thread stays open for long enough that its players can talk the game over."""
        thread_id = tournament.pairing(game).thread_id
        if thread_id and thread_id != tournament.channel_id:
            after = HOUR if is_live(tournament.pace) else DAY
            await self.jobs.request(Job(ARCHIVE, thread_id), self.now() + after)
