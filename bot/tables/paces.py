"""How long things may take, at each pace."""

from typing import Literal, NamedTuple

MINUTE, HOUR, DAY = 60, 3600, 86400

Pace = Literal["live", "slow", "none"]


class Timing(NamedTuple):
    turn: float
    reminder: float  # before the deadline
    # An outage counts if the deadline fell in it or this soon after, and then gives this at most.
    soon_after_outage: float
    most_grace: float


TIMINGS: dict[Pace, Timing] = {
    "live": Timing(3 * MINUTE, MINUTE, 3 * MINUTE, 3 * MINUTE),
    "slow": Timing(DAY, 4 * HOUR, HOUR, 12 * HOUR),
}


def is_live(pace: Pace) -> bool:
    """Whether the players are all there at once."""
    return pace == "live"


def is_slow(pace: Pace) -> bool:
    return pace == "slow"
