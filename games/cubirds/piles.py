"""The draw pile and the discards."""

from typing import NamedTuple, Protocol

from games.chance import Chance
from games.cubirds.species import NOTHING, Counts, spread


class HasPiles(Protocol):
    """A state, or its piles alone, which cost far less to build."""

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
    """Up to `count` cards off the draw pile, reshuffling only when one is needed."""
    pile, discard, shuffles = piles.draw_pile, piles.discard, piles.shuffles
    if len(pile) < count and any(discard):
        cards, discard, shuffles = spread(discard), NOTHING, shuffles + 1
        pile += chance.draw(f"shuffle {shuffles}", cards, len(cards))
    return Piles(pile[count:], discard, shuffles), pile[:count]
