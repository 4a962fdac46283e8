"""How games, and games that cannot be played, move a tournament on."""

import random
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace

from bot.outages import Outage, time_lost
from bot.tables.ending import places
from bot.tables.lobby import Due
from bot.tables.model import Table
from bot.tables.parts import turn_length
from bot.times import DAY, MINUTE
from bot.tournaments import entries, seating
from bot.tournaments.model import PATIENCE, GameId, Tournament, Wait
from bot.tournaments.policy import policy_of

_THREAD_PATIENCE = 5 * MINUTE


def _is_waiting_for_a_game(tournament: Tournament) -> bool:
    """Whether a game holds up the next round or, with no round left, the end."""
    if tournament.has_rounds_left:
        matter = set(tournament.active)
    else:  # Someone who has withdrawn can still win.
        matter = {i for i, entrant in enumerate(tournament.entrants) if not entrant.is_expelled}
    return any(matter & {*each.players} for each in tournament.undecided.values())


def is_due(tournament: Tournament, now: float) -> bool:
    """Whether the time has come for the next round, or for the end."""
    if tournament.status != "playing":
        return False
    if tournament.league and tournament.has_rounds_left:
        return now >= tournament.league.next_round_at
    return not _is_waiting_for_a_game(tournament)


def next_round(tournament: Tournament, rng: random.Random, now: float) -> Tournament:
    """If it is due, seat the next round or finish the tournament."""
    if not is_due(tournament, now):
        return tournament
    if not tournament.has_rounds_left:
        return tournament.closed("finished", now)
    if league := tournament.league:
        # A long outage skips a date, so that several rounds never open at once.
        period, due_at = league.round_days * DAY, league.next_round_at or now
        next_at = due_at + period * (1 + (now - due_at) // period)
        tournament = replace(tournament, league=replace(league, next_round_at=next_at))
    return seating.with_next_round(tournament, rng)


def placed(tournament: Tournament, game: GameId, places: Sequence[int | None]) -> Tournament:
    """Score a game from each seat's place. A seat with no place scores nothing."""

    def against(own: int, other: int | None) -> int:
        return 2 if other is None or own < other else int(own == other)

    # Each seat is level with itself, which is worth nothing.
    points = (0 if own is None else sum(against(own, p) for p in places) - 1 for own in places)
    return tournament.with_pairing(game, points=tuple(points), wait=None)


def decided(tournament: Tournament, game: GameId, losers: Collection[int] = ()) -> Tournament:
    """Score a game that was not played out. All but the `losers` are level."""
    players = tournament.pairing(game).players
    return placed(tournament, game, [None if each in losers else 0 for each in players])


def _absent(tournament: Tournament, entrants: Collection[int]) -> Tournament:
    for each in set(entrants) & set(tournament.active):
        tournament = tournament.with_entrant(each, out="no_show")
    return tournament


def table_ended(tournament: Tournament, game: GameId, table: Table) -> Tournament:
    players = tournament.pairing(game).players
    absent = [players[seat] for seat in policy_of(table).no_shows(table)]
    if table.status == "finished":
        tournament = placed(tournament, game, [place for _, place in sorted(places(table).items())])
    else:
        losers = {each for seat, each in enumerate(players) if seat not in table.active}
        if table.result.ending == "deserted":
            losers |= {*absent} | ({*players} - {*tournament.active})
        tournament = decided(tournament, game, losers)
    return _absent(_with_first(tournament, game, table), absent)


def _with_first(tournament: Tournament, game: GameId, table: Table) -> Tournament:
    first = tournament.pairing(game).players[table.require_dealt().start.to_act or 0]
    return tournament.with_pairing(game, first=first)


def thread_taken(tournament: Tournament, game: GameId) -> Tournament:
    """The game gets a new thread, but only once."""
    if tournament.pairing(game).dealt_again:
        return decided(tournament, game)
    return tournament.with_pairing(game, thread_id=None, table_id=None, dealt_again=True)


def thread_deleted(tournament: Tournament, thread_id: int) -> Tournament:
    """A game under way goes on without it, and one that is not yet dealt gets another."""
    for game, pairing in tournament.undecided.items():
        if pairing.thread_id == thread_id:
            return tournament.with_pairing(game, thread_id=None)
    return tournament


def due_first(tournament: Tournament, game: GameId) -> Due:
    """Acting first goes to whoever has had it least."""
    had = Counter(pairing.first for _, pairing in tournament.games())
    counts = [had[entrant] for entrant in tournament.pairing(game).players]
    seats = [seat for seat, count in enumerate(counts) if count == min(counts)]
    return Due("least", seats, overrides_lots=True)


def without_dropouts(tournament: Tournament, game: GameId) -> Tournament:
    """A game with no table yet is played by those who are left. If that is one, they win."""
    players = tournament.pairing(game).players
    staying = tuple(each for each in players if tournament.entrants[each].out is None)
    if len(staying) < 2:
        return decided(tournament, game, {*players} - {*staying})
    if staying == players:
        return tournament
    return tournament.with_pairing(game, players=staying, wait=None)


def table_opened(tournament: Tournament, game: GameId, table: Table) -> Tournament:
    """The others' waits for room start again, since the queue is moving."""
    for other, pairing in tournament.undecided.items():
        if pairing.wait and (other == game or pairing.wait.cause != "player_busy"):
            tournament = tournament.with_pairing(other, wait=None)
    return _with_first(tournament, game, table).with_pairing(game, table_id=table.id)


def wait_ends_at(tournament: Tournament, wait: Wait) -> float:
    if wait.cause == "player_busy":  # A player who does not show up gets the same time.
        return wait.since + wait.owed + 2 * turn_length(tournament.pace)
    if wait.cause == "no_thread":
        return wait.since + wait.owed + _THREAD_PATIENCE
    return wait.since + wait.owed + PATIENCE[tournament.pace]


def without_thread(tournament: Tournament, game: GameId) -> Tournament:
    """The game is played by DM and pings, from the tournament's own channel."""
    return tournament.with_pairing(game, thread_id=tournament.channel_id, wait=None)


def kept_waiting(
    tournament: Tournament, game: GameId, wait: Wait, outages: Sequence[Outage]
) -> Tournament:
    """The table could not be opened at `wait.since`. No wait lasts for ever."""
    now, earlier = wait.since, tournament.pairing(game).wait
    if earlier and (earlier.cause == "player_busy") == (wait.cause == "player_busy"):
        owed = max(earlier.owed, time_lost(outages, earlier.since, now))
        wait = replace(wait, since=earlier.since, owed=owed)
    if now < wait_ends_at(tournament, wait):
        return tournament.with_pairing(game, wait=wait)
    if wait.cause == "no_thread":
        return without_thread(tournament, game)
    if wait.cause == "no_permission":
        return entries.cancel(tournament, "no_threads", now)
    if wait.cause == "player_busy":
        return without_dropouts(_absent(tournament, wait.busy), game)
    return decided(tournament, game)
