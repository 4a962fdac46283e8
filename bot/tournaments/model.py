"""A tournament. It is stored as JSON, so a new field needs a default."""

import dataclasses
from dataclasses import dataclass, replace
from typing import Any, Literal

from pydantic import ConfigDict, with_config

from bot.digests import KeptOut
from bot.tables.model import Seat
from bot.tables.parts import Pace
from bot.times import DAY, MINUTE

FEWEST_ENTRANTS, MOST_ENTRANTS, MOST_ROUNDS, NAME_LENGTH = 3, 64, 12, 80
SIGN_UP_LASTS = 30 * DAY
ROUND_LENGTHS: dict[Pace, float] = {
    "blitz": 25 * MINUTE,
    "live": 45 * MINUTE,
    "slow": 14 * DAY,
    "postal": 30 * DAY,
}
WIN, DRAW = 2, 1  # Points are kept in halves.

Status = Literal["sign_up", "playing", "finished", "cancelled"]
# Someone who is "outside" could no longer view the channel when a round was paired.
Out = Literal["withdrew", "no_show", "removed", "barred", "outside"]
CancelledBecause = Literal["organiser", "never_begun", "no_threads", "hidden", "channel_gone"]
WaitCause = Literal["server_full", "player_busy", "no_permission", "no_thread"]


@dataclass(frozen=True, slots=True)
class Entrant:
    seat: Seat  # The seat is blank once they have asked to be forgotten.
    out: Out | None = None
    times_outside: int = 0


@dataclass(frozen=True, slots=True)
class Wait:
    """Why a game's table is not open yet."""

    cause: WaitCause
    since: float
    busy: tuple[int, ...] = ()  # These entrants are at their limit of open tables.
    owed: float = 0.0  # Outages have taken this much of it.


@dataclass(frozen=True, slots=True)
class Pairing:
    players: tuple[int, int]  # These are indexes of entrants, in the order of their seats.
    thread_id: int | None = None
    table_id: int | None = None
    wait: Wait | None = None
    dealt_again: bool = False  # Another table had taken its first thread.
    first: int | None = None  # This entrant acted first.
    points: tuple[int, int] | None = None


@dataclass(frozen=True, slots=True)
class Round:
    pairings: tuple[Pairing, ...]
    bye: int | None = None


@with_config(ConfigDict(extra="forbid"))
@dataclass(frozen=True, slots=True)
class Tournament:
    id: int
    guild_id: int
    channel_id: int
    game: str
    name: str  # This is empty unless the organiser typed one.
    pace: Pace
    language: str
    created_at: float
    length: int | None = None  # This counts rounds. Unless chosen, it is settled at the start.
    status: Status = "sign_up"
    entrants: tuple[Entrant, ...] = ()
    rounds: tuple[Round, ...] = ()
    cancelled_because: CancelledBecause | None = None
    closed_at: float | None = None
    version: int = 0
    # These people were removed, and have since been forgotten.
    kept_out: KeptOut = dataclasses.field(default_factory=KeptOut)

    @property
    def is_open(self) -> bool:
        return self.status in ("sign_up", "playing")

    @property
    def active(self) -> list[int]:
        """The entrants who will be paired in the next round."""
        return [index for index, entrant in enumerate(self.entrants) if entrant.out is None]

    @property
    def field(self) -> list[int]:
        """The entrants who are still in, or have been in a round."""
        paired = {each for r in self.rounds for p in r.pairings for each in p.players}
        byes = {r.bye for r in self.rounds if r.bye is not None}
        return sorted({*self.active, *paired, *byes})

    @property
    def pairings(self) -> tuple[Pairing, ...]:
        """The pairings of the latest round."""
        return self.rounds[-1].pairings if self.rounds else ()

    @property
    def undecided(self) -> list[int]:
        return [index for index, pairing in enumerate(self.pairings) if pairing.points is None]

    @property
    def is_opening_tables(self) -> bool:
        """Whether it has a table to open, and nothing is known to be in the way."""
        unopened = [p for p in self.pairings if p.points is None and p.table_id is None]
        return self.is_open and bool(unopened) and not any(each.wait for each in unopened)

    @property
    def takes_entries(self) -> bool:
        """Whether a newcomer would still play at least half of the rounds."""
        return self.is_open and 2 * len(self.rounds) <= (self.length or 0)

    @property
    def user_ids(self) -> list[int]:
        return [each.seat.user_id for each in self.entrants if each.seat.user_id is not None]

    def closed(self, status: Status, now: float) -> "Tournament":
        return replace(self, status=status, closed_at=now, kept_out=KeptOut())

    def entrant_of(self, user_id: int) -> int | None:
        return next((i for i, e in enumerate(self.entrants) if e.seat.user_id == user_id), None)

    def with_entrant(self, index: int, **changes: Any) -> "Tournament":
        entrants = list(self.entrants)
        entrants[index] = replace(entrants[index], **changes)
        return replace(self, entrants=tuple(entrants))

    def with_pairing(self, index: int, **changes: Any) -> "Tournament":
        pairings = list(self.pairings)
        pairings[index] = replace(pairings[index], **changes)
        latest = replace(self.rounds[-1], pairings=tuple(pairings))
        return replace(self, rounds=(*self.rounds[:-1], latest))
