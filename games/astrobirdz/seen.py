"""The computer's memory in words, so that a person can know as much and no more."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from games.astrobirdz.cards import Card
from games.astrobirdz.computer.memory import Memory, recall
from games.astrobirdz.events import Event
from games.astrobirdz.names import card_in_words, cards_in_words, colour_in_words
from games.astrobirdz.view import View
from games.words import listed, tr


def seen(view: View, events: Sequence[Event], names: Sequence[str]) -> str:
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
