"""Turn a view into arrays for the search: the deck, and many guesses at the hidden hands.

The seats are rotated so that the player whose view it is comes first.
"""

from collections.abc import Mapping, Sequence

import numpy as np

from games.astrobirdz.cards import Card
from games.astrobirdz.computer.memory import recall
from games.astrobirdz.computer.solver import Integers, Pack
from games.astrobirdz.events import Event
from games.astrobirdz.view import View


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
