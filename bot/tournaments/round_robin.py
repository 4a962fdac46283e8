"""Finding a league's rounds at larger tables in which everyone meets everyone, by tabu search.

A schedule that only just fits is far easier to find among those with a cyclic symmetry. People
stand in rings, and each base round is played `period` times, with the rings turned by one place
each time. The pairs that turn into each other are an orbit, and they all meet equally often. So
the search only has to seat one pair of each orbit together. A period of 1 is no symmetry at all.
"""

import random
from collections.abc import Collection, Iterator, Sequence
from itertools import combinations, islice, permutations
from math import comb, inf

from bot.tasks import give_way
from bot.tournaments.model import MOST_ROUNDS, Seating

_TRIES = 24
# Weighing a swap is as much work as its table has seats. With few pairs to join, a try ends sooner.
_MOST_WORK_A_TRY, _WORK_A_PAIR, _WORK_A_STEP = 600_000, 2500, 15
_FEW_MEETINGS = 3  # If some pair would meet more often, the remaining tries look for better.
# A pair costs this much, by how often they meet. Two meetings are free, and more grow dear.
_COST = (2.0, *(0.3 * comb(repeats, 2) for repeats in range(MOST_ROUNDS + 1)))

_Pair = tuple[int, int]
_Swap = tuple[int, int, int]  # These are a base round, and the two who change tables in it.


def schedule(
    people: Sequence[int],
    sizes: Sequence[int],
    most: int,
    unmet: Collection[frozenset[int]],
    rng: random.Random,
) -> tuple[Seating, ...]:
    """Return up to `most` rounds at tables of those sizes, or none if the search fails."""
    order, a_round = rng.sample(people, len(people)), sum(comb(size, 2) for size in sizes)
    symmetries = (_Symmetry(order, period, unmet) for period in range(1, most + 1))
    possible = [each for each in symmetries if len(each.unmet) <= a_round * (most // each.period)]
    work = min(_MOST_WORK_A_TRY, _WORK_A_PAIR * len(unmet))
    best, least = tuple[Seating, ...](), inf
    # Each try goes to the symmetry whose tries so far have fallen least short.
    shortfall = dict.fromkeys(possible, 0)
    for _ in range(_TRIES if possible else 0):
        symmetry = min(possible, key=shortfall.__getitem__)
        lots = (iter(rng.sample(people, len(people))) for _ in range(most // symmetry.period))
        base = [[list(islice(lot, size)) for size in sizes] for lot in lots]
        search = _Search(symmetry, base)
        missed, meetings = search.run(work, rng), search.most_meetings
        shortfall[symmetry] += missed or meetings - _FEW_MEETINGS
        if not missed and meetings < least:
            best, least = tuple(turn for each in base for turn in symmetry.turns_of(each)), meetings
        if least <= _FEW_MEETINGS:
            break
    return best


class _Symmetry:
    def __init__(self, people: list[int], period: int, unmet: Collection[frozenset[int]]) -> None:
        self.period, self._next = period, dict[int, int]()
        while rest := people[len(self._next) :]:  # Each ring must come full circle in the period.
            size = max(each for each in range(1, len(rest) + 1) if period % each == 0)
            self._next |= {rest[place]: rest[(place + 1) % size] for place in range(size)}
        self.orbits = list[list[_Pair]]()
        self.orbit_of = {each: dict[int, int]() for each in people}
        for a, b in combinations(people, 2):
            pairs = list[_Pair]()
            while b not in self.orbit_of[a]:
                self.orbit_of[a][b] = self.orbit_of[b][a] = len(self.orbits)
                pairs.append((a, b))
                a, b = self._next[a], self._next[b]
            self.orbits += [pairs] if pairs else []
        self.unmet = {self.orbit_of[a][b] for a, b in unmet}

    def turns_of(self, base: Sequence[Sequence[int]]) -> Iterator[Seating]:
        for _ in range(self.period):
            base = turned = tuple(tuple(self._next[who] for who in table) for table in base)
            yield turned


class _Search:
    """This rearranges the base rounds that it is given, in place."""

    def __init__(self, symmetry: _Symmetry, base: list[list[list[int]]]) -> None:
        self._orbits, self._orbit_of = symmetry.orbits, symmetry.orbit_of
        self._table_of = [{who: table for table in each for who in table} for each in base]
        # The pairs of a short orbit come round more than once in a period.
        self._laps = [symmetry.period // len(each) for each in self._orbits]
        self._met = [int(orbit not in symmetry.unmet) for orbit in range(len(self._orbits))]
        for a, b in (two for each in base for table in each for two in combinations(table, 2)):
            self._met[self._orbit_of[a][b]] += self._laps[self._orbit_of[a][b]]

    @property
    def most_meetings(self) -> int:
        return max(self._met)

    def run(self, work: int, rng: random.Random) -> int:
        """Join an unmet pair at each step. Return the fewest orbits that were ever left unmet."""
        fewest = len(self._orbits)
        # Whoever is moved stays put in that round for a step, or they would move back.
        tabu: Collection[tuple[int, int]] = ()
        while unmet := [orbit for orbit, times in enumerate(self._met) if not times]:
            fewest = min(fewest, len(unmet))
            if work < 0:
                return fewest
            give_way()
            swaps, tabu = self._swaps_that_join(rng.choice(unmet), tabu), ()
            work -= _WORK_A_STEP
            if swaps:
                number, a, b = min(swaps, key=lambda swap: self._cost(swap) + rng.random())
                self._swap((number, a, b))
                tabu = (number, a), (number, b)
                work -= len(swaps) * len(self._table_of[number][a])
        return 0

    def _swaps_that_join(self, orbit: int, tabu: Collection[tuple[int, int]]) -> list[_Swap]:
        ways = [way for pair in self._orbits[orbit] for way in permutations(pair)]
        return [
            (number, guest, other)
            for number, table_of in enumerate(self._table_of)
            for guest, host in ways
            if (number, guest) not in tabu
            for other in table_of[host]
            if other != host and (number, other) not in tabu
        ]

    def _met_after(self, swap: _Swap) -> dict[int, int]:
        """Return how often the pairs would meet, for each orbit that the swap touches."""
        number, a, b = swap
        met, laps = self._met, self._laps
        after: dict[int, int] = {}
        for going, coming in ((a, b), (b, a)):
            parted, joined = self._orbit_of[going], self._orbit_of[coming]
            for staying in self._table_of[number][going]:
                if staying != going:
                    lost, gained = parted[staying], joined[staying]
                    after[lost] = after.get(lost, met[lost]) - laps[lost]
                    after[gained] = after.get(gained, met[gained]) + laps[gained]
        return after

    def _cost(self, swap: _Swap) -> float:
        """Return how much worse the swap would make the schedule."""
        cost, met = 0.0, self._met
        for orbit, times in self._met_after(swap).items():
            cost += _COST[times] - _COST[met[orbit]]
        return cost

    def _swap(self, swap: _Swap) -> None:
        for orbit, times in self._met_after(swap).items():
            self._met[orbit] = times
        number, a, b = swap
        table_of = self._table_of[number]
        one, other = table_of[a], table_of[b]
        one[one.index(a)], other[other.index(b)] = b, a
        table_of[a], table_of[b] = other, one
