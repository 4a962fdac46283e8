"""The computer's memory in words, so that a person can know as much and no more."""

from collections.abc import Iterator, Sequence

from games.cubirds.computer.memory import Memory, recall
from games.cubirds.events import Event
from games.cubirds.names import birds_in_words, cards_in_words, species_plural
from games.cubirds.species import BIRDS, spread
from games.cubirds.view import View
from games.words import listed, tr


def seen(view: View, events: Sequence[Event], names: Sequence[str]) -> str:
    return "\n".join(_lines(view, recall(view, events), names))


def _lines(view: View, memory: Memory, names: Sequence[str]) -> Iterator[str]:
    if cards := cards_in_words(spread(memory.public_discards)):
        yield tr("Seen by all to be discarded since the last shuffle: {cards}.", cards=cards)
    else:
        yield tr("No card has been discarded face up since the last shuffle.")
    if cards := cards_in_words(spread(memory.own_discards)):
        yield tr("Discarded by you, unseen by the others: {cards}.", cards=cards)
    for seat, name in enumerate(names):
        if seat != view.seat and (hand := " ".join(_hand(view, memory, seat, name))):
            yield hand
    if cards := cards_in_words(spread(memory.unseen(view))):
        yield tr("Unseen, in the deck, the discards or a hand: {cards}.", cards=cards)


def _hand(view: View, memory: Memory, seat: int, name: str) -> Iterator[str]:
    known, most = memory.known[seat], memory.maybe[seat]
    hidden = view.hand_sizes[seat] - sum(known)
    if cards := cards_in_words(spread(known)):
        yield tr("{name} holds {cards}, taken from the rows.", name=name, cards=cards)
    if hidden and (none := [species_plural(bird) for bird in BIRDS if not most[bird]]):
        yield tr("{name} has no hidden {species}.", name=name, species=listed(none, "or"))
    if few := [birds_in_words(bird, most[bird]) for bird in BIRDS if 0 < most[bird] < hidden]:
        yield tr("{name} has at most {cards} hidden.", name=name, cards=listed(few))
