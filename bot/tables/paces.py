"""How long things may take, at each pace."""

from math import inf
from typing import Literal, NamedTuple

from bot.times import DAY, HOUR, MINUTE

Pace = Literal["blitz", "live", "slow", "postal", "none"]


class Timing(NamedTuple):
    turn: float
    reminder: float  # The reminder comes this long before the deadline.
    soon_after_outage: float  # An outage counts if the deadline fell in it, or this soon after.
    most_grace: float  # An outage gives a player this much more time at most.


TIMINGS: dict[Pace, Timing] = {
    "blitz": Timing(MINUTE, 20, MINUTE, MINUTE),
    "live": Timing(3 * MINUTE, MINUTE, 3 * MINUTE, 3 * MINUTE),
    "slow": Timing(DAY, 4 * HOUR, HOUR, 12 * HOUR),
    "postal": Timing(3 * DAY, 12 * HOUR, HOUR, 12 * HOUR),
}


def is_live(pace: Pace) -> bool:
    """Whether the players are all there at once."""
    return pace in ("blitz", "live")


def is_slow(pace: Pace) -> bool:
    return pace in ("slow", "postal")


def turn_length(pace: Pace) -> float:
    return TIMINGS[pace].turn if pace in TIMINGS else inf


def longest_pause(pace: Pace) -> float:
    return DAY if is_live(pace) else 14 * DAY
