"""What an attentive player remembers of the hand being played."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from games.astrobirdz.cards import Card
from games.astrobirdz.events import Event, Exchange, NewHand, Played
from games.astrobirdz.view import View


class Memory(NamedTuple):
    known: list[list[Card]]  # For each seat, these are the cards that it is known to hold.
    voids: list[set[str]]  # For each seat, these are the colours that it failed to follow.
    unseen: list[Card]  # These cards could be in the deck or in a rival's hand.
    played: list[Card]


def recall(view: View, events: Sequence[Event]) -> Memory:
    start = max((at for at, event in enumerate(events) if isinstance(event, NewHand)), default=0)
    known: list[list[Card]] = [[] for _ in view.hand_sizes]
    voids: list[set[str]] = [set() for _ in view.hand_sizes]
    played = []
    for event in events[start:]:
        if isinstance(event, Exchange):
            known[event.other] += event.gave
            known[event.seat] += event.got
        elif isinstance(event, Played):
            played.append(event.card)
            if event.card in known[event.seat]:
                known[event.seat].remove(event.card)
            if event.led and event.led.colour != event.card.colour:
                voids[event.seat].add(event.led.colour)
    if view.seat is not None:
        known[view.seat] = list(view.hand)
    seen = [view.turned, *played, *(card for cards in known for card in cards)]
    unseen = Counter(card for card, _ in view.deck) - Counter(seen)
    return Memory(known, voids, sorted(unseen.elements()), played)
