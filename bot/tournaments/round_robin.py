"""Rearranging a league's rounds at larger tables until everyone meets everyone, by tabu search."""

import random
from collections.abc import Collection, Iterator, Sequence
from itertools import combinations, permutations

from bot.tournaments.model import Seating

_STEPS = 3000  # A search that finds nothing takes a second or two.
_LONGEST_TABU = 4  # Whoever is moved stays put for up to this many steps, or they would move back.
_UNMET = 100  # A pair that never meets outweighs all that one swap can add in repeats.

_Rounds = Sequence[Sequence[Sequence[int]]]
_Swap = tuple[int, int, int]  # These are a round, and the two who change tables in it.


def completed(
    rounds: _Rounds, met_before: Collection[frozenset[int]], rng: random.Random
) -> tuple[Seating, ...]:
    """Return as many rounds, with tables of the same sizes. Return none if the search fails."""
    schedule, tabu = _Schedule(rounds, met_before), dict[tuple[int, int], int]()
    for step in range(_STEPS):
        if not (unmet := schedule.unmet()):
            return schedule.rounds()
        allowed = (
            (number, a, b)
            for number, a, b in schedule.swaps_that_join(rng.choice(unmet))
            if tabu.get((number, a), 0) <= step and tabu.get((number, b), 0) <= step
        )
        if swap := min(allowed, key=lambda s: schedule.cost(*s) + rng.random(), default=None):
            number, a, b = swap
            schedule.swap(number, a, b)
            tabu[number, a] = tabu[number, b] = step + 1 + rng.randint(1, _LONGEST_TABU)
    return ()


class _Schedule:
    def __init__(self, rounds: _Rounds, met_before: Collection[frozenset[int]]) -> None:
        self._rounds = [[list(table) for table in each] for each in rounds]
        self._table_of = [{who: table for table in each for who in table} for each in self._rounds]
        people = self._table_of[0]
        self._met = {a: {b: int(frozenset((a, b)) in met_before) for b in people} for a in people}
        for table in (table for each in rounds for table in each):
            for a, b in permutations(table, 2):
                self._met[a][b] += 1

    def rounds(self) -> tuple[Seating, ...]:
        return tuple(tuple(map(tuple, each)) for each in self._rounds)

    def unmet(self) -> list[tuple[int, int]]:
        return [(a, b) for a, b in combinations(self._met, 2) if not self._met[a][b]]

    def swaps_that_join(self, pair: tuple[int, int]) -> Iterator[_Swap]:
        for number, table_of in enumerate(self._table_of):
            for guest, host in permutations(pair):
                yield from ((number, guest, each) for each in table_of[host] if each != host)

    def _changes(self, number: int, a: int, b: int) -> Iterator[tuple[int, int, int]]:
        """Yield who would leave a table, who would take their place, and each who stays there."""
        for going, coming in ((a, b), (b, a)):
            table = self._table_of[number][going]
            yield from ((going, coming, staying) for staying in table if staying != going)

    def cost(self, number: int, a: int, b: int) -> int:
        """Return how much worse the swap would make the schedule."""
        cost = 0
        for going, coming, staying in self._changes(number, a, b):
            lost, gained = self._met[going][staying], self._met[coming][staying]
            cost += _UNMET * ((lost == 1) - (gained == 0)) + gained - lost
        return cost

    def swap(self, number: int, a: int, b: int) -> None:
        for going, coming, staying in self._changes(number, a, b):
            for who, change in ((going, -1), (coming, 1)):
                self._met[who][staying] += change
                self._met[staying][who] += change
        table_of = self._table_of[number]
        one, other = table_of[a], table_of[b]
        one[one.index(a)], other[other.index(b)] = b, a
        table_of[a], table_of[b] = other, one
