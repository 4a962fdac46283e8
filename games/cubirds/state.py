"""The full state of a CuBirds game, including the hidden cards and the piles."""

from typing import Literal, NamedTuple

from games.chance import Chance
from games.cubirds.events import Turn
from games.cubirds.moves import Side
from games.cubirds.species import NOTHING, Counts, spread

Phase = Literal["lay", "draw", "flock"]
Ending = Literal["species", "sets", "no-cards", "turn-limit"]
Row = tuple[int, ...]

HAND_SIZE = 8
TURN_LIMIT = 500


class Piles(NamedTuple):
    """These are the fields of a State that a draw changes. They are much cheaper to build."""

    draw_pile: tuple[int, ...]
    discard: Counts
    shuffles: int


def take(piles: "State | Piles", count: int, chance: Chance) -> tuple[Piles, tuple[int, ...]]:
    """Take up to `count` cards from the draw pile, reshuffling only when a card is needed."""
    pile, discard, shuffles = piles.draw_pile, piles.discard, piles.shuffles
    if len(pile) < count and any(discard):
        cards, discard, shuffles = spread(discard), NOTHING, shuffles + 1
        pile += chance.draw(f"shuffle {shuffles}", cards, len(cards))
    return Piles(pile[count:], discard, shuffles), pile[:count]


class State(NamedTuple):
    rows: tuple[Row, ...]
    hands: tuple[Counts, ...]
    collections: tuple[Counts, ...]
    draw_pile: tuple[int, ...]  # The top card comes first.
    discard: Counts
    dealer: int
    to_act: int | None
    refill_side: Side = "right"
    shuffles: int = 0
    turns: int = 0
    last: Turn | None = None
    phase: Phase = "lay"
    # During a turn, these hold the state before it, its public part, and the cards it drew.
    before: "State | None" = None
    so_far: Turn | None = None
    drawn: tuple[int, ...] = ()
    winners: tuple[int, ...] = ()
    ending: Ending | None = None

    # Nearly every move calls one of the next two methods. They list the fields in order, because
    # that is several times as fast as `_replace`.

    def mid_turn(
        self,
        phase: Phase,
        so_far: Turn,
        rows: tuple[Row, ...],
        hands: tuple[Counts, ...],
        piles: "State | Piles",
        drawn: tuple[int, ...] = (),
    ) -> "State":
        fields = (
            rows,
            hands,
            self.collections,
            piles.draw_pile,
            piles.discard,
            self.dealer,
            self.to_act,
            self.refill_side,
            piles.shuffles,
            self.turns,
            self.last,
            phase,
            self.before or self,
            so_far,
            drawn,
            self.winners,
            self.ending,
        )
        return tuple.__new__(State, fields)

    def after_turn(self, turn: Turn) -> "State":
        following = (turn.seat + 1) % len(self.hands)
        fields = (
            self.rows,
            self.hands,
            self.collections,
            self.draw_pile,
            self.discard,
            self.dealer,
            following,
            self.refill_side,
            self.shuffles,
            self.turns + 1,
            turn,
        )
        return tuple.__new__(State, fields + _BETWEEN_TURNS)


_BETWEEN_TURNS = tuple(
    State._field_defaults[field]
    for field in ("phase", "before", "so_far", "drawn", "winners", "ending")
)
