"""What an attentive player remembers of the hand being played."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from games.astrobirdz.cards import Card
from games.astrobirdz.events import Event, Exchange, NewHand, Played
from games.astrobirdz.names import card_in_words, cards_in_words, colour_in_words
from games.astrobirdz.view import View
from games.words import listed, tr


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


def seen(view: View, events: Sequence[Event], names: Sequence[str]) -> str:
    """Put the computer's memory in words, so that a person can know as much and no more."""
    return "\n".join(_lines(view, recall(view, events), names))


def _lines(view: View, memory: Memory, names: Sequence[str]) -> Iterator[str]:
    yield tr("Turned up: {card}.", card=card_in_words(view.turned))
    if memory.played:
        yield tr("Played since the deal: {cards}.", cards=_by_colour(memory.played))
    for seat, name in enumerate(names):
        if seat == view.seat or not view.hand_sizes[seat]:
            continue
        if cards := cards_in_words(memory.known[seat]):
            yield tr("{name} holds {cards}, from the exchange.", name=name, cards=cards)
        if voids := listed(map(colour_in_words, sorted(memory.voids[seat])), "or"):
            yield tr("{name} could not follow {colours}.", name=name, colours=voids)
    if memory.unseen:
        yield tr("Unseen, in the deck or a hand: {cards}.", cards=_by_colour(memory.unseen))


def _by_colour(cards: Iterable[Card]) -> str:
    """Group the cards, as in `blue 1, 4; pink 9`, so that even the largest deck stays short."""
    return "; ".join(
        f"{colour_in_words(colour)} {', '.join(str(card.number) for card in alike)}"
        for colour, alike in groupby(sorted(cards), lambda card: card.colour)
    )
