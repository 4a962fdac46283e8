"""The strongest Astrobirdz player: it guesses the hidden hands many times and finishes each.

In the search's arrays, the seats are rotated so that the player who is choosing comes first.
"""

import math
from collections.abc import Mapping, Sequence
from typing import TypeAlias, cast

import numpy as np
from numpy.typing import NDArray

from games.astrobirdz.cards import Card
from games.astrobirdz.computer.memory import recall
from games.astrobirdz.computer.playout import ANY_CARD, play_deals
from games.astrobirdz.computer.solver import Integers, Pack, new_solution, solve_deals
from games.astrobirdz.events import Event
from games.astrobirdz.moves import GO_FIRST, cards_in
from games.astrobirdz.view import View
from games.match import Match

Chances: TypeAlias = NDArray[np.float64]

GUESSES = 600  # One decision at full effort makes this many guesses at the hidden hands.
POWER_GUESSES = 300  # Choosing a power makes fewer, since each guess is solved for every power.
FINALISTS = 4  # This many of the sixteen powers survive a first look with a fifth of the guesses.
PLAYOUTS_A_SOLVE = 5  # With three or more players, this many playouts replace each exact solution.
CHART_GUESSES = 40_000  # A review's chart shares this many guesses over the whole game.
# These say how uncertain a lead in points is. It is a little uncertain because nobody plays with
# open hands, and more so for each hand of a series that is still to come.
UNCERTAINTY = 0.5
UNCERTAINTY_A_HAND = 3.5


def seats_from_own(view: View) -> list[int]:
    assert view.seat is not None
    return [*range(view.seat, len(view.hand_sizes)), *range(view.seat)]


def cards_in_trick(view: View) -> dict[int, Card]:
    """Return the cards played to this trick, keyed by their real, unrotated seats."""
    return {(view.leader + at) % len(view.hand_sizes): card for at, card in enumerate(view.trick)}


def pack_of(view: View) -> tuple[Pack, dict[Card, int]]:
    """Return the deck as arrays, under this hand's trump and rule, and each card's index."""
    cards, colours = sorted({card for card, _ in view.deck}), view.colours
    pack = Pack(
        np.array([colours.index(card.colour) for card in cards], np.int64),
        np.array([card.number for card in cards], np.int64),
        np.array([view.rule.card_bonus([card]) for card in cards], np.int64),
        colours.index(view.turned.colour),
        np.array([view.rule.parity_bonus(tricks) for tricks in (0, 1)], np.int64),
    )
    return pack, {card: index for index, card in enumerate(cards)}


def guess_hands(
    view: View,
    events: Sequence[Event],
    index: Mapping[Card, int],
    rng: np.random.Generator,
    guesses: int,
) -> Integers:
    """Guess the hands as they were when this trick began, indexed `[guess, seat, place]`.

    A card that has been played to this trick comes first in its hand.
    """
    memory, in_trick, order = recall(view, events), cards_in_trick(view), seats_from_own(view)
    cards = len(view.hand) + (view.seat in in_trick)
    unseen = np.array([index[card] for card in memory.unseen], np.int64)
    deals = np.empty((guesses, len(order), cards), np.int64)
    dealt = np.zeros((guesses, len(unseen)), bool)
    # Each hand takes the unseen cards with the lowest random keys. Seats with most voids go
    # first, and a void is broken only if the others have left nothing else.
    for seat in sorted(order, key=lambda seat: -len(memory.voids[seat])):
        played = [in_trick[seat]] if seat in in_trick else []
        known = [index[card] for card in (*played, *memory.known[seat])]
        hands = deals[:, order.index(seat)]
        hands[:, : len(known)] = known
        if len(known) < cards:
            void = np.array([card.colour in memory.voids[seat] for card in memory.unseen])
            keys = rng.random(dealt.shape) + void + 2 * dealt
            places = np.argsort(keys, axis=1)[:, : cards - len(known)]
            np.put_along_axis(dealt, places, True, axis=1)
            hands[:, len(known) :] = unseen[places]
    return deals


def choose(view: View, events: Sequence[Event], seed: int, effort: float) -> str:
    def ranked(moves: Sequence[str], seed: int, effort: float) -> list[str]:
        chances = _Search(view, events, seed, _guesses(view, effort)).chances(moves)
        return [moves[at] for at in np.argsort(-chances.mean(axis=0), kind="stable")]

    if view.phase == "power":
        return ranked(ranked(view.legal, seed + 1, effort / 5)[:FINALISTS], seed, effort)[0]
    return ranked(view.legal, seed, effort)[0]


def rest_of_turn(
    view: View, events: Sequence[Event], move: str, seed: int, effort: float
) -> tuple[str, ...]:
    return ()  # Every move is a whole turn.


def compare(
    view: View, events: Sequence[Event], move: str, other: str, seed: int, effort: float
) -> tuple[float, float]:
    chances = _Search(view, events, seed, _guesses(view, effort)).chances([move, other])
    gains = chances[:, 0] - chances[:, 1]
    return float(gains.mean()), float(gains.std(ddof=1)) / math.sqrt(len(gains))


def chances(turns: Sequence[Match], seed: int, effort: float) -> list[tuple[float, ...]]:
    """Estimate each seat's chance from what it knew, since open hands would fix the result."""
    seats = range(turns[0].players)
    guesses = max(2, min(GUESSES, round(effort * CHART_GUESSES / len(turns) / len(seats))))
    chart = []
    for match in turns:
        searches = (_Search(*_knowledge(match, seat), seed, guesses) for seat in seats)
        estimates = [search.win_chance() + 1e-9 for search in searches]
        chart.append(tuple(each / sum(estimates) for each in estimates))
    return chart


def _knowledge(match: Match, seat: int) -> tuple[View, Sequence[Event]]:
    return cast(View, match.view(seat)), cast(Sequence[Event], match.events_for(seat))


def _guesses(view: View, effort: float) -> int:
    full = POWER_GUESSES if view.phase == "power" else GUESSES
    return max(2, round(effort * full * (1 if len(view.hand_sizes) == 2 else PLAYOUTS_A_SOLVE)))


class _Search:
    """A search holds guesses at every hand, on which moves are tried. This player is seat 0."""

    def __init__(self, view: View, events: Sequence[Event], seed: int, guesses: int) -> None:
        rng = np.random.default_rng(abs(seed))
        self._view = view
        self._order = seats_from_own(view)
        self._leader = self._order.index(view.leader)
        self._fixed = [0 if seat in cards_in_trick(view) else ANY_CARD for seat in self._order]
        self._pack, index = pack_of(view)
        self._deals = guess_hands(view, events, index, rng, guesses)
        self._luck = rng.integers(2**62, size=self._deals.shape)

    def chances(self, moves: Sequence[str]) -> Chances:
        """Return the chance of winning after each move, in each guess."""
        if self._view.phase == "power":
            return np.column_stack([self._after_power(move) for move in moves])
        places = [self._view.hand.index(cards_in(move)[0]) for move in moves]
        return self._finish(self._deals, self._leader, places)

    def win_chance(self) -> float:
        """Return this player's chance of winning. A power not yet chosen counts as going first."""
        view = self._view
        if view.legal:
            return float(self.chances(view.legal).mean(axis=0).max())
        return float(self._finish(self._deals, self._leader, self._fixed[:1]).mean())

    def _after_power(self, move: str) -> Chances:
        if move == GO_FIRST:
            return self._finish(self._deals, 0, [ANY_CARD])[:, 0]
        deals = self._deals.copy()
        held: list[Card | None] = list(self._view.hand)
        # A guessed hand is in random order, so its first cards are a fair draw.
        for drawn, card in enumerate(cards_in(move)):
            given = held.index(card)
            held[given] = None
            deals[:, 0, given] = self._deals[:, 1, drawn]
            deals[:, 1, drawn] = self._deals[:, 0, given]
        return self._finish(deals, 1, [ANY_CARD])[:, 0]

    def _finish(self, deals: Integers, leader: int, places: Sequence[int]) -> Chances:
        """Return the chance of winning in each guess, for each place in the hand to play from.

        The place ANY_CARD leaves the choice of card open.
        """
        view = self._view
        tricks, scores = np.array(view.tricks)[self._order], np.array(view.scores)[self._order]
        if len(self._order) == 2:
            margins = np.empty((len(deals), deals.shape[2] + 1), np.int64)
            solve_deals(self._pack, deals, leader, int(tricks[0] % 2), new_solution(), margins)
            # ANY_CARD, being -1, picks the last column.
            ahead = margins[:, places] + scores[0] - scores[1]
            return self._chance(np.stack([ahead, np.zeros_like(ahead)], axis=-1))
        fixed = np.array(self._fixed, np.int64)
        totals = []
        for place in places:
            fixed[0] = place
            won, total = np.tile(tricks, (len(deals), 1)), np.tile(scores, (len(deals), 1))
            play_deals(self._pack, deals.copy(), leader, fixed, self._luck, won, total)
            totals.append(total)
        return self._chance(np.stack(totals, axis=1))

    def _chance(self, scores: Integers) -> Chances:
        """Seat 0's chance of winning the game, from everyone's scores after this hand."""
        hands_left = self._view.series_length - self._view.hand_number
        uncertainty = UNCERTAINTY + UNCERTAINTY_A_HAND * math.sqrt(hands_left)
        weights = np.exp((scores - scores.max(axis=-1, keepdims=True)) / uncertainty)
        chance: Chances = weights[..., 0] / weights.sum(axis=-1)
        return chance
