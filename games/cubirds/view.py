"""What a seat or a spectator may see of CuBirds."""

from typing import NamedTuple

from games.cubirds.events import Turn
from games.cubirds.moves import LAYS, Side
from games.cubirds.rules import enclosed, legal_moves
from games.cubirds.species import NOTHING, Counts
from games.cubirds.state import HAND_SIZE, Ending, Phase, Row, State


class View(NamedTuple):
    seat: int | None
    hand: Counts  # A spectator's counts are all zero.
    rows: tuple[Row, ...]
    collections: tuple[Counts, ...]
    hand_sizes: tuple[int, ...]
    draw_size: int
    discard_size: int
    dealer: int
    to_act: int | None
    refill_side: Side
    turns: int
    last: Turn | None
    winners: tuple[int, ...]
    ending: Ending | None
    # Only the seat to act sees inside its turn.
    phase: Phase
    so_far: Turn | None
    drawn: tuple[int, ...]
    legal: tuple[str, ...]

    def taken_by(self, lay: str) -> Row:
        bird, row, side = LAYS[lay]
        return enclosed(self.rows[row], bird, side)

    def can_deal(self, kept_from_piles: int) -> bool:
        """Whether a new round can be dealt, if that many cards in hand are not discarded."""
        cards = self.draw_size + self.discard_size + sum(self.hand_sizes) - kept_from_piles
        return cards >= HAND_SIZE * len(self.hand_sizes)


def view(state: State, seat: int | None) -> View:
    acting = seat is not None and seat == state.to_act
    if state.before and not acting:
        # Others must not see a pause, which would show that a flock is possible.
        state = state.before
    return View(
        seat=seat,
        hand=NOTHING if seat is None else state.hands[seat],
        rows=state.rows,
        collections=state.collections,
        hand_sizes=tuple(map(sum, state.hands)),
        draw_size=len(state.draw_pile),
        discard_size=sum(state.discard),
        dealer=state.dealer,
        to_act=state.to_act,
        refill_side=state.refill_side,
        turns=state.turns,
        last=state.last,
        winners=state.winners,
        ending=state.ending,
        phase=state.phase,
        so_far=state.so_far,
        drawn=state.drawn,
        legal=legal_moves(state) if acting else (),
    )
