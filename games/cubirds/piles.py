"""The draw pile and the discards."""

from typing import NamedTuple, Protocol

from games.chance import Chance
from games.cubirds.species import NOTHING, Counts, spread


class HasPiles(Protocol):
    """A State fits this, and so does Piles, which is much cheaper to build."""

    @property
    def draw_pile(self) -> tuple[int, ...]: ...

    @property
    def discard(self) -> Counts: ...

    @property
    def shuffles(self) -> int: ...


class Piles(NamedTuple):
    draw_pile: tuple[int, ...]
    discard: Counts
    shuffles: int


def take(piles: HasPiles, count: int, chance: Chance) -> tuple[Piles, tuple[int, ...]]:
    """Take up to `count` cards from the draw pile, reshuffling only when a card is needed."""
    pile, discard, shuffles = piles.draw_pile, piles.discard, piles.shuffles
    if len(pile) < count and any(discard):
        cards, discard, shuffles = spread(discard), NOTHING, shuffles + 1
        pile += chance.draw(f"shuffle {shuffles}", cards, len(cards))
    return Piles(pile[count:], discard, shuffles), pile[:count]
