"""What one run of the load benchmark does."""

from dataclasses import dataclass
from math import ceil
from typing import NamedTuple

from tests.harness.loopback import kinds
from tests.harness.loopback.kinds import Kind


class Phase(NamedTuple):
    name: str
    seconds: float
    turn_seconds: float
    measured: bool = True


@dataclass(frozen=True)
class Plan:
    tables: int
    players: int
    phases: tuple[Phase, ...]
    expired: bool  # no public table has a live token
    stored: int  # open slow games, among which the tables in play are
    channels: int  # at least this many, with or without a game
    servers: int
    database: str | None  # a PostgreSQL URL, or None for SQLite in the run's folder
    grace: float = 3.0  # seconds after its phase in which a late turn may still begin
    processes: int = 1  # of `birdtable run`, each with a shard
    mixed: bool = False
    balancer: bool = False  # presses come by HTTP, through Caddy

    @property
    def usual_kind(self) -> Kind:
        return kinds.CUBIRDS._replace(people=self.players, pace="slow" if self.stored else "live")

    @property
    def kinds(self) -> list[Kind]:
        """Of each table in play."""
        return kinds.mixed(self.tables) if self.mixed else [self.usual_kind] * self.tables

    def games_in_rotation(self, kind: Kind) -> int:
        """In a mixed crowd each slow turn is at another game, whose last move was hours ago."""
        turns = ceil(sum(phase.seconds / phase.turn_seconds for phase in self.phases))
        return turns if self.mixed and kind.pace == "slow" else 1

    @property
    def turn_seconds(self) -> float:
        return self.phases[0].turn_seconds

    @property
    def tap_seconds(self) -> float:
        """Between taps, so that a last turn and the next lobby both fit in a turn's time."""
        return min(1.0, self.turn_seconds / 12)
