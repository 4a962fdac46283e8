"""Who sits with whom in a round: those who have met least, and then those nearest in score."""

import random
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import combinations, islice
from math import ceil, comb, inf
from typing import SupportsFloat

from bot.tasks import give_way
from bot.tournaments import last_meetings, round_robin
from bot.tournaments.model import MOST_ROUNDS, Pairing, Round, Seating, Tournament
from bot.tournaments.pairing import BYE, next_for_a_bye, pair
from bot.tournaments.standings import points

_FEWEST_ROUNDS_UNASKED = 3
_REPEAT = 10**6  # One repeated meeting outweighs all of a round's gaps in score.
_EFFORT, _MOST_TRIES, _PLANS = 10_000, 60, 8  # A small field gets more tries, as each costs less.

Meetings = Counter[frozenset[int]]
Costs = Mapping[int, Mapping[int, float]]  # This is the cost of seating any two people together.


def with_next_round(tournament: Tournament, rng: random.Random) -> Tournament:
    met = _meetings(pairing.players for _, pairing in tournament.games())
    tournament = _with_league_plan(tournament, met, rng)
    length = tournament.length or _usual_length(tournament)
    totals, active = points(tournament), tournament.active
    ranked = sorted(rng.sample(active, len(active)), key=lambda each: -totals[each])
    if (league := tournament.league) and league.plan:
        seating = league.plan[0]
        tournament = replace(tournament, league=replace(league, plan=league.plan[1:]))
    elif tournament.seats == 2:
        seating = _in_twos(tournament, ranked, met, length - len(tournament.rounds) - 1, rng)
    else:
        seating = _seated(ranked, tournament.seats, met, totals, rng)
    tables = sorted(
        (each for each in seating if BYE not in each),
        key=lambda table: (-sum(totals[each] for each in table) / len(table), min(table)),
    )
    # At a larger table, it matters whom one follows.
    seated = (sorted(each) if len(each) == 2 else rng.sample(each, len(each)) for each in tables)
    bye = next((each[0] for each in seating if BYE in each), None)
    latest = Round(tuple(Pairing(tuple(each)) for each in seated), bye)
    return replace(tournament, length=length, rounds=(*tournament.rounds, latest))


def _meetings(tables: Iterable[Sequence[int]]) -> Meetings:
    return Counter(frozenset(two) for table in tables for two in combinations(table, 2))


def _usual_length(tournament: Tournament) -> int:
    """In a league everyone meets everyone. Otherwise one player at most can win every game."""
    count, seats, league = len(tournament.active), tournament.seats, tournament.league
    if league is None:
        enough = next(rounds for rounds in range(count) if seats**rounds >= count)
    else:
        enough = count - 1 + count % 2 if seats == 2 else len(league.plan) or MOST_ROUNDS
    return min(MOST_ROUNDS, max(_FEWEST_ROUNDS_UNASKED, enough))


def _in_twos(
    tournament: Tournament, ranked: list[int], met: Meetings, rounds_after: int, rng: random.Random
) -> Seating:
    byes = Counter(each.bye for each in tournament.rounds if each.bye is not None)

    def filled(seating: Seating) -> Seating:
        """Those who are not seated yet sit with whom they have met least."""
        rest = [each for each in ranked if not any(each in table for table in seating)]
        return (*seating, *(_seated(rest, 2, met, points(tournament), rng) if rest else ()))

    bye = ((next_for_a_bye(ranked, byes)[0], BYE),) if len(ranked) % 2 else ()
    usual = filled(pair(ranked, met, byes, rounds_after) or bye)
    return filled(last_meetings.leaving_room(usual, ranked, met, byes, rounds_after))


def _table_sizes(count: int, seats: int) -> list[int]:
    tables = ceil(count / seats)
    return [count // tables + (index < count % tables) for index in range(tables)]


def _dealt(order: Sequence[int], seats: int) -> list[list[int]]:
    people = iter(order)
    return [list(islice(people, size)) for size in _table_sizes(len(order), seats)]


def _seated(
    ranked: Sequence[int],
    seats: int,
    met: Meetings,
    totals: Mapping[int, SupportsFloat],
    rng: random.Random,
) -> Seating:
    """Return the best of several tries. The first begins from the ranking, and the rest by lot."""
    score = {each: float(totals.get(each, 0)) for each in ranked}
    costs = {
        a: {b: _REPEAT * met[frozenset((a, b))] ** 2 + (score[a] - score[b]) ** 2 for b in ranked}
        for a in ranked
    }
    best, least = list[list[int]](), inf
    for attempt in range(min(_MOST_TRIES, _EFFORT // len(ranked) ** 2)):
        tables = _dealt(rng.sample(ranked, len(ranked)) if attempt else ranked, seats)
        while sum(_swap(one, other, costs) for one, other in combinations(tables, 2)):
            give_way()
        if (cost := sum(costs[a][b] for each in tables for a, b in combinations(each, 2))) < least:
            best, least = tables, cost
        if not least:
            break
    return tuple(map(tuple, best))


def _swap(one: list[int], other: list[int], costs: Costs) -> bool:
    """Swap two people between the tables, if that lowers the cost. Return whether it did."""

    def gain(person: int, own: list[int], theirs: list[int]) -> float:
        cost = costs[person].__getitem__
        return sum(map(cost, own)) - sum(map(cost, theirs))

    coming = [gain(each, other, one) for each in other]
    for i, a in enumerate(one):
        going = gain(a, one, other)
        for j, b in enumerate(other):
            if going + coming[j] + 2 * costs[a][b] > 1e-3:  # Rounding must not swap for ever.
                one[i], other[j] = b, a
                return True
    return False


def _with_league_plan(tournament: Tournament, met: Meetings, rng: random.Random) -> Tournament:
    """Keep to the plan while it shares out those who play evenly. Otherwise look for another."""
    league, active = tournament.league, tournament.active
    if league is None or tournament.seats == 2:
        return tournament
    plan = tuple(
        tuple(tuple(who for who in table if who in active) for table in each)
        for each in league.plan
    )
    sizes = _table_sizes(len(active), tournament.seats)
    if not plan or any(sorted(map(len, each), reverse=True) != sizes for each in plan):
        most = (tournament.length or MOST_ROUNDS) - len(tournament.rounds)
        plan = _plan(active, tournament.seats, met, most, rng)
    return replace(tournament, league=replace(league, plan=plan))


def _plan(
    active: Sequence[int], seats: int, met: Meetings, most: int, rng: random.Random
) -> tuple[Seating, ...]:
    """Return rounds in which all who have not met would, or none if `most` rounds are too few."""
    unmet = _meetings([active]).keys() - met.keys()
    if not 0 < len(unmet) <= _meetings_a_round(len(active), seats) * most:
        return ()
    best = tuple[Seating, ...]()
    for _ in range(_PLANS):
        best = _round_by_round(active, seats, unmet, len(best) - 1 if best else most, rng) or best
    # Seating round by round can miss a schedule that only just fits.
    return best or round_robin.schedule(active, _table_sizes(len(active), seats), most, unmet, rng)


def _meetings_a_round(count: int, seats: int) -> int:
    return sum(comb(size, 2) for size in _table_sizes(count, seats))


def _round_by_round(
    active: Sequence[int], seats: int, unmet: set[frozenset[int]], most: int, rng: random.Random
) -> tuple[Seating, ...]:
    """Seat each round for the most new meetings. Return none if that takes over `most` rounds."""
    pairs, plan = _meetings([active]).keys(), list[Seating]()
    while 0 < len(unmet) <= _meetings_a_round(len(active), seats) * (most - len(plan)):
        met = Counter(pairs - unmet)
        plan.append(_seated(rng.sample(active, len(active)), seats, met, {}, rng))
        unmet = unmet - _meetings(plan[-1]).keys()
    return () if unmet else tuple(plan)
