"""A tournament, league or weekly night. It is stored as JSON, so a new field needs a default."""

import dataclasses
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any, Literal, NamedTuple

from pydantic import ConfigDict, with_config

from bot.digests import KeptOut
from bot.tables.model import Seat
from bot.tables.parts import Pace
from bot.times import DAY, MINUTE

FEWEST_ENTRANTS, MOST_ENTRANTS, MOST_ROUNDS, NAME_LENGTH = 3, 64, 12, 80
MOST_ROUND_DAYS, MOST_IN_A_SERVER = 30, 20
SIGN_UP_LASTS = 30 * DAY
# A game that cannot be opened, or whose players cannot be reached, is waited for this long.
PATIENCE: dict[Pace, float] = {
    "blitz": 25 * MINUTE,
    "live": 45 * MINUTE,
    "slow": 14 * DAY,
    "postal": 30 * DAY,
}

Kind = Literal["single", "league", "weekly"]  # A channel holds one of each.
Status = Literal["sign_up", "playing", "finished", "cancelled"]
# Someone who is "outside" could no longer view the channel when a round was seated.
Out = Literal["withdrew", "no_show", "removed", "barred", "outside", "not_checked_in"]
CancelledBecause = Literal[
    "organiser",
    "skipped",
    "never_begun",
    "too_few",
    "outage",
    "no_threads",
    "hidden",
    "channel_gone",
]
WaitCause = Literal["server_full", "player_busy", "no_permission", "no_thread"]
Seating = tuple[tuple[int, ...], ...]  # These are the entrants at each table.


@dataclass(frozen=True, slots=True)
class Entrant:
    seat: Seat  # The seat is blank once they have asked to be forgotten.
    out: Out | None = None
    times_outside: int = 0
    checked_in: bool = False
    gave_up_title: bool = False

    @property
    def is_expelled(self) -> bool:
        return self.out in ("removed", "barred")

    @property
    def may_win(self) -> bool:
        return not (self.is_expelled or self.gave_up_title)


@dataclass(frozen=True, slots=True)
class Wait:
    """Why a game's table is not open yet."""

    cause: WaitCause
    since: float
    busy: tuple[int, ...] = ()  # These entrants are at their limit of open tables.
    owed: float = 0.0  # Outages have taken this much of it.


@dataclass(frozen=True, slots=True)
class Pairing:
    players: tuple[int, ...]  # These are indexes of entrants, in the order of their seats.
    thread_id: int | None = None
    table_id: int | None = None
    wait: Wait | None = None
    dealt_again: bool = False  # Another table had taken its first thread.
    first: int | None = None  # This entrant acted first.
    # Each seat gets 2 for every opponent placed below it, and 1 for every one that is level.
    points: tuple[int, ...] | None = None
    voided: bool = False


@dataclass(frozen=True, slots=True)
class Round:
    pairings: tuple[Pairing, ...]
    bye: int | None = None


class GameId(NamedTuple):
    """Where a pairing is kept. Both numbers count from 0."""

    round: int
    table: int


@dataclass(frozen=True, slots=True)
class Start:
    """When the event begins by itself."""

    local: datetime  # This is the time on the clocks of `zone`, which a weekly night keeps to.
    zone: str
    checking_in: bool = False
    put_off_to: float | None = None  # An outage has delayed it.


@dataclass(frozen=True, slots=True)
class League:
    round_days: int
    next_round_at: float = 0.0
    plan: tuple[Seating, ...] = ()  # In these coming rounds, everyone at larger tables would meet.


@dataclass(frozen=True, slots=True)
class Weekly:
    length: int | None = None  # The organiser chose this many rounds a night.
    too_few_before: int = 0  # This many nights in a row drew too few, just before this one.
    season: int | None = None  # The night counts in this season.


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
    length: int | None = None  # This counts rounds. Unless chosen, the first round settles it.
    seats: int = 2  # No table has more.
    start: Start | None = None
    league: League | None = None
    weekly: Weekly | None = None
    status: Status = "sign_up"
    entrants: tuple[Entrant, ...] = ()
    rounds: tuple[Round, ...] = ()
    cancelled_because: CancelledBecause | None = None
    closed_at: float | None = None
    version: int = 0
    # These people were removed, and have since been forgotten.
    kept_out: KeptOut = dataclasses.field(default_factory=KeptOut)
    # These people have ruled against an entrant since play began, so they could win no title.
    rulers: KeptOut = dataclasses.field(default_factory=KeptOut)
    # Each entrant's place, if it was announced under other tie-breaks than today's.
    announced_places: tuple[int, ...] = ()

    @property
    def kind(self) -> Kind:
        return "league" if self.league else "weekly" if self.weekly else "single"

    @property
    def is_open(self) -> bool:
        return self.status in ("sign_up", "playing")

    @property
    def is_checking_in(self) -> bool:
        return self.status == "sign_up" and self.start is not None and self.start.checking_in

    @property
    def active(self) -> list[int]:
        """The entrants who will be seated in the next round."""
        return [index for index, entrant in enumerate(self.entrants) if entrant.out is None]

    @property
    def field(self) -> list[int]:
        """The entrants who are still in, or have been in a round."""
        seated = {each for _, pairing in self.games() for each in pairing.players}
        byes = {r.bye for r in self.rounds if r.bye is not None}
        return sorted({*self.active, *seated, *byes})

    def games(self) -> Iterator[tuple[GameId, Pairing]]:
        for number, each in enumerate(self.rounds):
            yield from ((GameId(number, index), p) for index, p in enumerate(each.pairings))

    def pairing(self, game: GameId) -> Pairing:
        return self.rounds[game.round].pairings[game.table]

    @property
    def undecided(self) -> dict[GameId, Pairing]:
        return {game: pairing for game, pairing in self.games() if pairing.points is None}

    @property
    def voids(self) -> int:
        return sum(pairing.voided for _, pairing in self.games())

    @property
    def has_rounds_left(self) -> bool:
        return len(self.rounds) != self.length and len(self.active) > 1

    @property
    def is_opening_tables(self) -> bool:
        """Whether it has a table to open, and nothing is known to be in the way."""
        unopened = [each for each in self.undecided.values() if each.table_id is None]
        return self.is_open and bool(unopened) and not any(each.wait for each in unopened)

    @property
    def takes_entries(self) -> bool:
        """Whether a newcomer would still play at least half of the rounds."""
        return self.is_open and 2 * len(self.rounds) <= (self.length or 0)

    @property
    def user_ids(self) -> list[int]:
        return [each.seat.user_id for each in self.entrants if each.seat.user_id is not None]

    def closed(self, status: Status, now: float) -> "Tournament":
        return replace(self, status=status, closed_at=now, kept_out=KeptOut(), rulers=KeptOut())

    def entrant_of(self, user_id: int) -> int | None:
        return next((i for i, e in enumerate(self.entrants) if e.seat.user_id == user_id), None)

    def with_entrant(self, index: int, **changes: Any) -> "Tournament":
        entrants = list(self.entrants)
        entrants[index] = replace(entrants[index], **changes)
        return replace(self, entrants=tuple(entrants))

    def with_pairing(self, game: GameId, **changes: Any) -> "Tournament":
        rounds, pairings = list(self.rounds), list(self.rounds[game.round].pairings)
        pairings[game.table] = replace(pairings[game.table], **changes)
        rounds[game.round] = replace(rounds[game.round], pairings=tuple(pairings))
        return replace(self, rounds=tuple(rounds))
