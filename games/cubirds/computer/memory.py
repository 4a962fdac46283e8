"""What an attentive player remembers of the cards that are out of sight."""

from collections.abc import Iterable, Iterator, Sequence

from games.cubirds.events import Discarded, Event, NewRound, Turn, WentOut
from games.cubirds.names import birds_in_words, cards_in_words, species_plural
from games.cubirds.species import BIRDS, FULL_DECK, Counts, flock_keeps, spread, tally
from games.cubirds.view import View
from games.words import listed, tr


class Memory:
    def __init__(self, seats: int) -> None:
        # `known[seat][bird]` counts the cards that a seat took from the rows and still holds.
        # `maybe[seat][bird]` counts how many of its newest other cards could be that species.
        # Laying a species shows that no more of it are held.
        self.known = [[0 for _ in BIRDS] for _ in range(seats)]
        self.maybe = [[sum(FULL_DECK) for _ in BIRDS] for _ in range(seats)]
        # Everyone can name the public discards. Only this player can name its own.
        self.public_discards = [0 for _ in BIRDS]
        self.own_discards = [0 for _ in BIRDS]
        self._known_at_round_end = self.known

    def watch(self, events: Iterable[Event]) -> None:
        for event in events:
            if isinstance(event, Turn):
                self._turn(event)
            elif isinstance(event, WentOut):
                self._end_round()
            elif isinstance(event, Discarded):
                public = self._known_at_round_end[event.seat]
                for bird in BIRDS:
                    self.own_discards[bird] += event.hand[bird] - public[bird]
            elif isinstance(event, NewRound) and event.reshuffled:
                self._forget_discards()

    def unseen(self, view: View) -> Counts:
        """Count the cards whose place the view's seat does not know."""
        hands = (view.hand if seat == view.seat else known for seat, known in enumerate(self.known))
        discards = (self.public_discards, self.own_discards)
        placed = zip(*hands, *view.collections, *map(tally, view.rows), *discards, strict=True)
        return tuple(cards - sum(where) for cards, where in zip(FULL_DECK, placed, strict=True))

    def _turn(self, turn: Turn) -> None:
        self._show(turn.seat, turn.bird, turn.laid)
        for bird in turn.taken:
            self.known[turn.seat][bird] += 1
        if turn.drew:
            self.maybe[turn.seat] = [cards + turn.drew for cards in self.maybe[turn.seat]]
        if turn.reshuffled:
            self._forget_discards()
        if turn.flock is not None:
            self._show(turn.seat, turn.flock, turn.flock_size)
            kept = flock_keeps(turn.flock, turn.flock_size)
            self.public_discards[turn.flock] += turn.flock_size - kept

    def _show(self, seat: int, bird: int, shown: int) -> None:
        # Shown cards that were not known are taken to be the oldest that they could have been, so
        # that the real hand is never ruled out.
        maybe, surprises = self.maybe[seat], shown - self.known[seat][bird]
        if surprises:
            limit = maybe[bird]
            maybe[:] = [n - surprises if n >= limit else min(n, limit - surprises) for n in maybe]
        maybe[bird] = self.known[seat][bird] = 0

    def _end_round(self) -> None:
        self._known_at_round_end = [list(known) for known in self.known]
        for known, maybe in zip(self.known, self.maybe, strict=True):
            for bird in BIRDS:
                self.public_discards[bird] += known[bird]
                known[bird], maybe[bird] = 0, sum(FULL_DECK)

    def _forget_discards(self) -> None:
        self.public_discards = [0 for _ in BIRDS]
        self.own_discards = [0 for _ in BIRDS]


def recall(view: View, events: Iterable[Event]) -> Memory:
    memory = Memory(len(view.hand_sizes))
    memory.watch(events)
    if view.so_far:
        memory.watch([view.so_far])
    return memory


def seen(view: View, events: Sequence[Event], names: Sequence[str]) -> str:
    """Put the computer's memory in words, so that a person can know as much and no more."""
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
