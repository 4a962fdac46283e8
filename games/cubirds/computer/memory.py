"""What an attentive player remembers of the cards that are out of sight."""

from collections.abc import Iterable

from games.cubirds.events import Discarded, Event, NewRound, Turn
from games.cubirds.species import BIRDS, FULL_DECK, flock_keeps
from games.cubirds.view import View


class Memory:
    def __init__(self, seats: int) -> None:
        # By seat and species: cards taken from a row and still held, and how many of the
        # seat's newest other cards could be one. Laying a species shows that no more are held.
        self.known = [[0 for _ in BIRDS] for _ in range(seats)]
        self.maybe = [[sum(FULL_DECK) for _ in BIRDS] for _ in range(seats)]
        # Cards in the discard pile that everyone can name, and those only this player can.
        self.public_discards = [0 for _ in BIRDS]
        self.own_discards = [0 for _ in BIRDS]

    def watch(self, events: Iterable[Event]) -> None:
        for event in events:
            if isinstance(event, Turn):
                self._turn(event)
            elif isinstance(event, Discarded):
                for bird in BIRDS:
                    self.own_discards[bird] += event.hand[bird] - self.known[event.seat][bird]
            elif isinstance(event, NewRound):
                self._new_round(event)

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
        # The surprises count as the oldest cards they could have been: that rules out no true hand.
        maybe, surprises = self.maybe[seat], shown - self.known[seat][bird]
        if surprises:
            limit = maybe[bird]
            maybe[:] = [n - surprises if n >= limit else min(n, limit - surprises) for n in maybe]
        maybe[bird] = self.known[seat][bird] = 0

    def _new_round(self, deal: NewRound) -> None:
        for known, maybe in zip(self.known, self.maybe, strict=True):
            for bird in BIRDS:
                self.public_discards[bird] += known[bird]
                known[bird], maybe[bird] = 0, sum(FULL_DECK)
        if deal.reshuffled:
            self._forget_discards()

    def _forget_discards(self) -> None:
        self.public_discards = [0 for _ in BIRDS]
        self.own_discards = [0 for _ in BIRDS]


def recall(view: View, events: Iterable[Event]) -> Memory:
    memory = Memory(len(view.hand_sizes))
    memory.watch(events)
    if view.so_far:
        memory.watch([view.so_far])
    return memory
