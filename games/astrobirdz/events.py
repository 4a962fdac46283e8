"""What happens in Astrobirdz."""

from typing import NamedTuple

from games.astrobirdz.cards import Card, Rule


class Power(NamedTuple):
    seat: int
    exchanged: int  # This counts the cards exchanged, and is 0 for going first.
    leader: int

    def seen_by(self, seat: int | None) -> bool:
        return True


class Exchange(NamedTuple):
    """These cards were exchanged in a Power event. Only the two who swapped them see it."""

    seat: int
    other: int
    gave: tuple[Card, ...]
    got: tuple[Card, ...]

    def seen_by(self, seat: int | None) -> bool:
        return seat in (self.seat, self.other)


class Played(NamedTuple):
    seat: int
    card: Card
    led: Card | None  # This is None when the card itself leads.

    def seen_by(self, seat: int | None) -> bool:
        return True


class Trick(NamedTuple):
    leader: int
    cards: tuple[Card, ...]  # The cards are in the order played.
    winner: int
    points: int

    def seen_by(self, seat: int | None) -> bool:
        return True


class ParityPaid(NamedTuple):
    seats: tuple[int, ...]
    rule: Rule

    def seen_by(self, seat: int | None) -> bool:
        return True


class HandScored(NamedTuple):
    """A hand has ended. Only a series has this event, because a single hand ends the game."""

    number: int  # Hands count from 1.
    last_trick: Trick
    tricks: tuple[int, ...]  # Each seat won this many tricks.
    points: tuple[int, ...]  # Each seat scored this many points in this hand alone.

    def seen_by(self, seat: int | None) -> bool:
        return True


class NewHand(NamedTuple):
    """The next hand of a series. Cards seen before it are back in the deck."""

    number: int
    chooser: int
    turned: Card
    rule: Rule

    def seen_by(self, seat: int | None) -> bool:
        return True


Event = Power | Exchange | Played | Trick | ParityPaid | HandScored | NewHand
