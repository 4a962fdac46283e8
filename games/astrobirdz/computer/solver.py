"""Solve two open hands exactly, working back from the last trick over all remaining cards."""

from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from games.jit import compiled

Integers: TypeAlias = NDArray[np.int64]

NEVER = 1 << 30  # No play reaches a margin this large.


class Pack(NamedTuple):
    """This is the deck under one trump and rule. A card is an index into these arrays."""

    colours: Integers
    numbers: Integers
    bonuses: Integers
    trump: int
    # These are the bonuses for an even count of tricks and for an odd one.
    parity_bonuses: Integers


class Solution(NamedTuple):
    """These are the solver's working arrays. Side 0 maximises its points less side 1's."""

    # The indexes are side 0's cards as bits, side 1's, the leader, and side 0's tricks mod 2.
    margins: Integers
    # For a leader and the card led, these bits are the other side's cards of that colour.
    followers: Integers
    # For a leader and each side's card, this is the trick's points, negated if side 1 wins.
    gains: Integers


def new_solution() -> Solution:
    shapes = ((32, 32, 2, 2), (2, 5), (2, 5, 5))
    return Solution(*(np.zeros(shape, np.int64) for shape in shapes))


@compiled
def beats(pack: Pack, card: int, best: int) -> bool:
    """Return whether a card takes a trick from the best one so far."""
    if pack.colours[card] == pack.colours[best]:
        return bool(pack.numbers[card] > pack.numbers[best])
    return bool(pack.colours[card] == pack.trump)


@compiled
def _cards_in(bits: int) -> int:
    return (bits & 1) + (bits >> 1 & 1) + (bits >> 2 & 1) + (bits >> 3 & 1) + (bits >> 4)


@compiled
def after_trick(
    solution: Solution, ours: int, theirs: int, leader: int, odd: int, our: int, their: int
) -> int:
    gain = solution.gains[leader, our, their]
    won = int(gain > 0)
    return int(
        gain + solution.margins[ours ^ (1 << our), theirs ^ (1 << their), 1 - won, odd ^ won]
    )


@compiled
def after_lead(solution: Solution, ours: int, theirs: int, leader: int, odd: int, led: int) -> int:
    """Return side 0's margin when the side that did not lead makes its best reply."""
    hand = ours if leader else theirs
    replies = hand & solution.followers[leader, led] or hand
    best = -NEVER if leader else NEVER
    for reply in range(5):
        if replies >> reply & 1:
            if leader:
                best = max(best, after_trick(solution, ours, theirs, 1, odd, reply, led))
            else:
                best = min(best, after_trick(solution, ours, theirs, 0, odd, led, reply))
    return best


@compiled
def solve(pack: Pack, hands: Integers, cards: int, solution: Solution) -> None:
    """Fill `solution` for the first `cards` of `hands[0]` against those of `hands[1]`."""
    for card in range(cards):
        solution.followers[0, card] = solution.followers[1, card] = 0
    for our in range(cards):
        for their in range(cards):
            mine, other = hands[0, our], hands[1, their]
            points = 1 + pack.bonuses[mine] + pack.bonuses[other]
            solution.gains[0, our, their] = -points if beats(pack, other, mine) else points
            solution.gains[1, our, their] = points if beats(pack, mine, other) else -points
            if pack.colours[mine] == pack.colours[other]:
                solution.followers[0, our] |= 1 << their
                solution.followers[1, their] |= 1 << our
    for odd in range(2):
        # Of five tricks, one side takes an odd number and the other an even one.
        bonus = pack.parity_bonuses[odd] - pack.parity_bonuses[1 - odd]
        solution.margins[0, 0, 0, odd] = solution.margins[0, 0, 1, odd] = bonus
    # Without a parity rule the count of tricks does not matter, which halves the work.
    parities = 2 if pack.parity_bonuses[0] != pack.parity_bonuses[1] else 1
    for ours in range(1, 1 << cards):
        for theirs in range(1, 1 << cards):
            if _cards_in(ours) != _cards_in(theirs):
                continue
            for odd in range(parities):
                leading, following = -NEVER, NEVER
                for led in range(cards):
                    if ours >> led & 1:
                        leading = max(leading, after_lead(solution, ours, theirs, 0, odd, led))
                    if theirs >> led & 1:
                        following = min(following, after_lead(solution, ours, theirs, 1, odd, led))
                for count in range(odd, 2, parities):
                    solution.margins[ours, theirs, 0, count] = leading
                    solution.margins[ours, theirs, 1, count] = following


@compiled
def solve_deals(
    pack: Pack, deals: Integers, leader: int, odd: int, solution: Solution, margins: Integers
) -> None:
    """Fill `margins[deal, card]` with the margin after side 0 plays that card to this trick.

    When side 1 leads, the card it led is the first of its hand. A last column takes the
    margin when nothing has been led yet.
    """
    cards = deals.shape[2]
    whole = (1 << cards) - 1
    for deal in range(len(deals)):
        solve(pack, deals[deal], cards, solution)
        for card in range(cards):
            if leader:
                margins[deal, card] = after_trick(solution, whole, whole, 1, odd, card, 0)
            else:
                margins[deal, card] = after_lead(solution, whole, whole, 0, odd, card)
        margins[deal, cards] = solution.margins[whole, whole, leader, odd]
