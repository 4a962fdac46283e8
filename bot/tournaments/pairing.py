"""Pairing tables of two so that nobody meets again, in this round or in those still to come."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import combinations

BYE = -1  # Whoever is paired with this sits the round out.
# These bound the search, which otherwise would try everything where there is nothing to find.
_STEPS, _STEPS_A_CANDIDATE = 60_000, 4000

Pairs = tuple[tuple[int, int], ...]
Unmet = Mapping[int, Sequence[int]]  # The players, and those whom each may meet, are in rank order.


def pair(
    ranked: Sequence[int], met: Counter[frozenset[int]], byes: Counter[int], rounds_after: int
) -> Pairs | None:
    """Pair from the top down, each with the nearest in rank. The lowest who can takes any bye.

    Once all have met all, the count begins again. Return None if someone must meet again sooner.
    """
    fewest = min(met[frozenset(each)] for each in combinations(ranked, 2))
    unmet = {a: [b for b in ranked if a != b and met[frozenset((a, b))] == fewest] for a in ranked}
    left = [len(each) for each in unmet.values()]
    most_rounds = min(min(left) + len(ranked) % 2, sum(left) // (len(ranked) // 2 * 2))
    for ahead in reversed(range(min(1 + rounds_after, most_rounds))):
        with suppress(_OutOfStepsError):
            search = _Search(_STEPS)
            for pairs in search.rounds(unmet, byes, ahead):
                if search.leaves_room(unmet, byes, pairs, ahead):
                    return pairs
    return None


def next_for_a_bye(ranked: Sequence[int], byes: Counter[int]) -> list[int]:
    """Return those who have had the fewest byes, the lowest in rank first."""
    fewest = min(byes[each] for each in ranked)
    return [each for each in reversed(ranked) if byes[each] == fewest]


class _OutOfStepsError(Exception):
    pass


@dataclass
class _Search:
    steps: int

    def leaves_room(self, unmet: Unmet, byes: Counter[int], pairs: Pairs, ahead: int) -> bool:
        """One hopeless candidate must not use up the steps of all the rest."""
        trial = _Search(_STEPS_A_CANDIDATE)
        with suppress(_OutOfStepsError):
            if trial.can_go_on(unmet, byes, pairs, ahead):
                return True
        self.steps -= _STEPS_A_CANDIDATE - trial.steps
        return False

    def can_go_on(self, unmet: Unmet, byes: Counter[int], pairs: Pairs, ahead: int) -> bool:
        """Whether `ahead` more rounds can follow `pairs`, with no repeat."""
        # While all have half of the field left to meet, some round exists, by Dirac's theorem.
        if not ahead or min(map(len, unmet.values())) - ahead > len(unmet) / 2:
            return True
        partner = {a: b for each in pairs for a, b in (each, each[::-1])}
        unmet = {a: [b for b in others if b != partner[a]] for a, others in unmet.items()}
        byes = byes + Counter([partner[BYE]] if BYE in partner else [])
        following = self.rounds(unmet, byes, ahead - 1)
        return any(self.can_go_on(unmet, byes, each, ahead - 1) for each in following)

    def rounds(self, unmet: Unmet, byes: Counter[int], ahead: int) -> Iterator[Pairs]:
        """Yield every way to pair one round, the best first."""
        if len(unmet) % 2 == 0:
            yield from self._pairs(unmet, list(unmet), set())
            return
        resters = next_for_a_bye(list(unmet), byes)
        # Those with too few left to meet need byes. If they need all, one of them takes this one.
        if sum(max(0, ahead + 1 - len(others)) for others in unmet.values()) > ahead:
            resters = [each for each in resters if len(unmet[each]) <= ahead]
        for resting in resters:
            for pairs in self._pairs(unmet, [each for each in unmet if each != resting], set()):
                yield (*pairs, (resting, BYE))

    def _pairs(self, unmet: Unmet, free: list[int], dead: set[frozenset[int]]) -> Iterator[Pairs]:
        """`dead` collects the groups that cannot be paired, so that none is tried twice."""
        if not free:
            yield ()
            return
        if (waiting := frozenset(free)) in dead:
            return
        self.steps -= 1
        if self.steps < 0:
            raise _OutOfStepsError
        dead.add(waiting)
        # Whoever has one choice left goes first, or the search would find that out last.
        top = next((each for each in free if len(waiting.intersection(unmet[each])) < 2), free[0])
        for other in (each for each in unmet[top] if each in waiting):
            for pairs in self._pairs(unmet, [e for e in free if e not in (top, other)], dead):
                dead.discard(waiting)
                yield ((top, other), *pairs)
