"""Letting everyone meet everyone at tables of two, when some games must be repeats.

After withdrawals there can be more games left than pairs who have not met. A repeat in the wrong
round then keeps two people apart for good.
"""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

from bot.tournaments.model import Seating
from bot.tournaments.pairing import BYE, next_for_a_bye

_STEPS = 20_000

_Unmet = frozenset[frozenset[int]]


def leaving_room(
    usual: Seating,
    ranked: Sequence[int],
    met: Collection[frozenset[int]],
    byes: Counter[int],
    rounds_after: int,
) -> Seating:
    """Return `usual`, unless only another round lets all meet. That one leaves out its repeats."""
    unmet = frozenset(map(frozenset, combinations(ranked, 2))).difference(met)
    if len(unmet) >= (rounds_after + 1) * (len(ranked) // 2):  # No game need be a repeat.
        return usual
    if _Search(ranked).can_all_meet(unmet, byes, usual, rounds_after):
        return usual
    return next(_Search(ranked).good_rounds(unmet, byes, rounds_after), usual)


@dataclass
class _Search:
    ranked: Sequence[int]
    steps: int = _STEPS

    def can_all_meet(self, unmet: _Unmet, byes: Counter[int], first: Seating, ahead: int) -> bool:
        """Whether all will have met after the round `first`, and `ahead` more."""
        unmet = unmet.difference(map(frozenset, first))
        byes = byes + Counter(each[0] for each in first if BYE in each)
        return not unmet or next(self.good_rounds(unmet, byes, ahead - 1), None) is not None

    def good_rounds(self, unmet: _Unmet, byes: Counter[int], ahead: int) -> Iterator[Seating]:
        """Yield the rounds that leave room, as their new games and their bye."""
        left = Counter(each for two in unmet for each in two)
        games = (ahead + 1) * (len(self.ranked) // 2)
        if len(unmet) > games or max(left.values()) > ahead + 1:
            return
        spare = {each for each in self.ranked if left[each] <= ahead}  # These may meet nobody new.
        may_rest = [each for each in next_for_a_bye(self.ranked, byes) if each in spare]
        for bye in [((each, BYE),) for each in may_rest] if len(self.ranked) % 2 else [()]:
            playing = [each for each in self.ranked if (each, BYE) not in bye]
            for pairs in self._new_games(playing, unmet, spare):
                if self.can_all_meet(unmet, byes, (*pairs, *bye), ahead):
                    yield (*pairs, *bye)

    def _new_games(self, free: list[int], unmet: _Unmet, spare: set[int]) -> Iterator[Seating]:
        self.steps -= 1
        if not free:
            yield ()
        elif self.steps > 0:
            top, *rest = free
            for other in (each for each in rest if frozenset((top, each)) in unmet):
                others = [each for each in rest if each != other]
                yield from (((top, other), *more) for more in self._new_games(others, unmet, spare))
            if top in spare:
                yield from self._new_games(rest, unmet, spare)
