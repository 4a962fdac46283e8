"""Astrobirdz cards and the special rules printed on them."""

import re
from collections.abc import Iterable
from typing import Literal, NamedTuple

from games.errors import MalformedMoveError
from games.words import tr

COLOUR = r"[a-z]{1,12}"
MAX_NUMBER = 99
_CARD = re.compile(rf"({COLOUR}) *([0-9]{{1,2}})")


class Card(NamedTuple):
    colour: str
    number: int

    def __str__(self) -> str:
        return f"{self.colour} {self.number}"


def parse_card(text: str) -> Card:
    found = _CARD.fullmatch(" ".join(text.lower().split()))
    if found is None:
        raise MalformedMoveError(
            tr(
                "A card is a colour (one word, up to 12 letters) and a number up to 99, "
                "like pink 7."
            )
        )
    return Card(found[1], int(found[2]))


class Rule(NamedTuple):
    kind: Literal["number", "colour", "parity"]
    points: int
    numbers: tuple[int, ...] = ()
    colour: str | None = None
    parity: Literal["even", "odd"] | None = None

    def card_bonus(self, cards: Iterable[Card]) -> int:
        """Return the extra points that these cards pay to whoever wins them in a trick."""
        matching = (card.number in self.numbers or card.colour == self.colour for card in cards)
        return self.points * sum(matching)

    def parity_bonus(self, tricks: int) -> int:
        """Return the extra points for ending a hand with this many tricks."""
        return self.points if self.parity == ("even", "odd")[tricks % 2] else 0


class Printed(NamedTuple):
    card: Card
    rule: Rule


Deck = tuple[Printed, ...]
