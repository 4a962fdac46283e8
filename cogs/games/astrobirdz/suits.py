"""Give each colour of a deck a symbol and a tint, the same in pictures and in Discord's text."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple


class Suit(NamedTuple):
    tint: str
    symbol: str
    emoji: str


SUITS = (
    Suit("blue", "comet", "☄️"),
    Suit("green", "saucer", "🛸"),
    Suit("pink", "planet", "🪐"),
    Suit("yellow", "star", "⭐"),
    Suit("red", "rocket", "🚀"),
    Suit("white", "moon", "🌙"),
    Suit("orange", "sun", "☀️"),
    Suit("purple", "alien", "👽"),
)
HOUSE_SUITS = SUITS[:4]


def suit_of(colour: str, colours: Sequence[str]) -> Suit:
    return _assign(tuple(colours))[colour]


@lru_cache(maxsize=32)
def _assign(colours: tuple[str, ...]) -> dict[str, Suit]:
    """A colour named after a tint gets that suit; the others take the spare suits in order."""
    if len(colours) > len(SUITS):
        raise ValueError(f"A deck can have at most {len(SUITS)} colours, not {len(colours)}.")
    named = {suit.tint: suit for suit in SUITS if suit.tint in colours}
    spare = (suit for suit in SUITS if suit.tint not in named)
    return {colour: named.get(colour) or next(spare) for colour in colours}
