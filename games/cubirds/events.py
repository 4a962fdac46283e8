"""The events of CuBirds. A turn's events all come at its end, so they reveal no pause within it."""

from typing import NamedTuple

from games.cubirds.moves import Side
from games.cubirds.species import Counts


class Turn(NamedTuple):
    """This holds everything that is public about one turn."""

    seat: int
    bird: int
    laid: int
    row: int  # Rows count from 0.
    side: Side
    taken: tuple[int, ...]
    refill: tuple[int, ...]
    # The discards were reshuffled during the refill or the draw, before any flock joined them.
    reshuffled: bool
    drew: int = 0
    flock: int | None = None
    flock_size: int = 0

    def seen_by(self, seat: int | None) -> bool:
        return True


class Drew(NamedTuple):
    """The player drew these cards in the Turn event just before this one."""

    seat: int
    cards: tuple[int, ...]

    def seen_by(self, seat: int | None) -> bool:
        return seat == self.seat


class WentOut(NamedTuple):
    """A turn ended with an empty hand. Discards follow, and a NewRound if it can be dealt."""

    seat: int

    def seen_by(self, seat: int | None) -> bool:
        return True


class Discarded(NamedTuple):
    """A player gave up this hand at the end of a round."""

    seat: int
    hand: Counts

    def seen_by(self, seat: int | None) -> bool:
        return seat == self.seat


class NewRound(NamedTuple):
    dealer: int
    reshuffled: bool

    def seen_by(self, seat: int | None) -> bool:
        return True


Event = Turn | Drew | WentOut | Discarded | NewRound
