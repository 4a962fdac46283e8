"""The full state of an Astrobirdz game, including the hidden cards."""

from typing import Literal, NamedTuple

from games.astrobirdz.cards import Card, Deck, Rule
from games.astrobirdz.events import HandScored, Trick

Hand = tuple[Card, ...]
Phase = Literal["power", "play"]

HAND_SIZE = 5
MAX_PLAYERS = 6
MAX_HANDS = 10


class Deal(NamedTuple):
    hands: tuple[Hand, ...]
    turned: Card
    rule: Rule


class State(NamedTuple):
    deck: Deck
    # A series is dealt whole at the start, so a later change to the house deck cannot alter it.
    deals: tuple[Deal, ...]
    hand_number: int  # Hands count from 1.
    hands: tuple[Hand, ...]
    chooser: int
    to_act: int | None
    leader: int
    tricks: tuple[int, ...]  # Each seat has won this many tricks in this hand.
    scores: tuple[int, ...]  # The scores add up over the series.
    phase: Phase = "power"
    trick: tuple[Card, ...] = ()
    last_trick: Trick | None = None
    turns: int = 0
    winners: tuple[int, ...] = ()
    finished_hands: tuple[HandScored, ...] = ()

    @property
    def deal(self) -> Deal:
        return self.deals[self.hand_number - 1]


def opening(deck: Deck, deals: tuple[Deal, ...], chooser: int) -> State:
    zeros = (0,) * len(deals[0].hands)
    return State(deck, deals, 1, deals[0].hands, chooser, chooser, chooser, zeros, zeros)
