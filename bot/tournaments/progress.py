"""How games, and games that cannot be played, move a tournament on."""

import random
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace

from bot.outages import Outage, time_lost
from bot.tables.lobby import Due
from bot.tables.model import Table
from bot.tables.parts import turn_length
from bot.times import MINUTE
from bot.tournaments import entries, swiss
from bot.tournaments.model import DRAW, ROUND_LENGTHS, WIN, Tournament, Wait
from bot.tournaments.policy import policy_of

_THREAD_PATIENCE = 5 * MINUTE


def next_round(tournament: Tournament, rng: random.Random, now: float) -> Tournament:
    """Once every game is decided, pair the next round or finish the tournament."""
    if tournament.status != "playing" or tournament.undecided:
        return tournament
    if len(tournament.rounds) == tournament.length or len(tournament.active) < 2:
        return tournament.closed("finished", now)
    return replace(tournament, rounds=(*tournament.rounds, swiss.pair(tournament, rng)))


def decided(tournament: Tournament, index: int, losers: Collection[int] = ()) -> Tournament:
    """Score a pairing. With no `losers`, it is a draw."""
    players = tournament.pairings[index].players
    points = tuple(0 if each in losers else WIN if losers else DRAW for each in players)
    return tournament.with_pairing(index, points=points, wait=None)


def _absent(tournament: Tournament, entrants: Collection[int]) -> Tournament:
    for each in set(entrants) & set(tournament.active):
        tournament = tournament.with_entrant(each, out="no_show")
    return tournament


def table_ended(tournament: Tournament, index: int, table: Table) -> Tournament:
    players = tournament.pairings[index].players
    first = players[table.require_dealt().start.to_act or 0]
    tournament = tournament.with_pairing(index, first=first)
    absent = [players[seat] for seat in policy_of(table).no_shows(table)]
    if table.status == "finished":
        losers = [each for seat, each in enumerate(players) if seat not in table.result.winners]
    elif table.result.ending == "deserted":
        losers = [each for each in players if each in absent or each not in tournament.active]
    else:
        losers = []
    return _absent(decided(tournament, index, losers), absent)


def thread_taken(tournament: Tournament, index: int) -> Tournament:
    """The game gets a new thread, but only once."""
    if tournament.pairings[index].dealt_again:
        return decided(tournament, index)
    return tournament.with_pairing(index, thread_id=None, table_id=None, dealt_again=True)


def thread_deleted(tournament: Tournament, thread_id: int) -> Tournament:
    """A game under way goes on without it, and one that is not yet dealt gets another."""
    for index in tournament.undecided:
        if tournament.pairings[index].thread_id == thread_id:
            return tournament.with_pairing(index, thread_id=None)
    return tournament


def due_first(tournament: Tournament, index: int) -> Due:
    """Acting first goes to whoever has had it least."""
    had = Counter(pairing.first for each in tournament.rounds for pairing in each.pairings)
    counts = [had[entrant] for entrant in tournament.pairings[index].players]
    return Due("least", [seat for seat, count in enumerate(counts) if count == min(counts)])


def walkover(tournament: Tournament, index: int) -> Tournament:
    """A game with no table yet is lost by whoever has dropped out, if anyone has."""
    gone = set(tournament.pairings[index].players) - set(tournament.active)
    return decided(tournament, index, gone) if gone else tournament


def table_opened(tournament: Tournament, index: int, table_id: int) -> Tournament:
    """The others' waits for room start again, since the queue is moving."""
    for other, pairing in enumerate(tournament.pairings):
        if other == index or (pairing.wait and pairing.wait.cause != "player_busy"):
            tournament = tournament.with_pairing(other, wait=None)
    return tournament.with_pairing(index, table_id=table_id)


def wait_ends_at(tournament: Tournament, wait: Wait) -> float:
    if wait.cause == "player_busy":  # A player who does not show up gets the same time.
        return wait.since + wait.owed + 2 * turn_length(tournament.pace)
    if wait.cause == "no_thread":
        return wait.since + wait.owed + _THREAD_PATIENCE
    return wait.since + wait.owed + ROUND_LENGTHS[tournament.pace]


def without_thread(tournament: Tournament, index: int) -> Tournament:
    """The game is played by DM and pings, from the tournament's own channel."""
    return tournament.with_pairing(index, thread_id=tournament.channel_id, wait=None)


def kept_waiting(
    tournament: Tournament, index: int, wait: Wait, outages: Sequence[Outage]
) -> Tournament:
    """The table could not be opened at `wait.since`. No wait lasts for ever."""
    now, earlier = wait.since, tournament.pairings[index].wait
    if earlier and (earlier.cause == "player_busy") == (wait.cause == "player_busy"):
        owed = max(earlier.owed, time_lost(outages, earlier.since, now))
        wait = replace(wait, since=earlier.since, owed=owed)
    if now < wait_ends_at(tournament, wait):
        return tournament.with_pairing(index, wait=wait)
    if wait.cause == "no_thread":
        return without_thread(tournament, index)
    if wait.cause == "no_permission":
        return entries.cancel(tournament, "no_threads", now)
    return _absent(decided(tournament, index, wait.busy), wait.busy)
