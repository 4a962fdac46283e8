"""A request for opponents, and its steps. It is stored as JSON, so a new field needs a default."""

from dataclasses import dataclass, replace
from typing import Literal

from pydantic import ConfigDict, with_config

from bot.errors import RefusalError
from bot.tables.model import Seat
from bot.tables.parts import Pace, Venue, is_slow
from bot.times import DAY, MINUTE
from games.words import tr

MOST_REQUESTS = 5  # A person may have this many open at once.
READY_WITHIN = MINUTE

Ending = Literal[
    "seated",
    "stopped",
    "lapsed",
    "not_ready",
    "unreached",  # No word of the ready check got through to its owner.
    "playing",  # Its owner has begun another live game.
    "barred",
    "too_many_tables",
    "server_full",
    "must_wait",  # Its owner has abandoned too many games.
    "no_channel",  # Its owner or the bot can no longer play where it was made.
    "no_dms",
    "turned_off",
    "restored",
]


@dataclass(frozen=True, slots=True)
class Wanted:
    """The game that is asked for. Requests meet only if they ask for the same."""

    game: str
    pace: Pace
    players: int

    @property
    def is_live(self) -> bool:
        """Whether its players have to be there when it begins."""
        return not is_slow(self.pace)


@dataclass(frozen=True, slots=True)
class Pairing:
    """A request's place in a match, which is all the requests that share this id."""

    match_id: int
    anywhere: bool
    asked_at: float | None = None  # The ready check began at this time.
    ready: bool = False
    thread: Venue | None = None  # This was made for the game, and a second try uses it again.


@with_config(ConfigDict(extra="forbid"))
@dataclass(frozen=True, slots=True)
class Request:
    id: int  # Ids rise with time, so this is also its place in the queue.
    seat: Seat
    wanted: Wanted
    venue: Venue | None  # It was made in this channel of a server, and can be matched there.
    anywhere: bool
    rating: int
    made_at: float
    may_call: bool = False  # Its server named a role to call when it was made.
    joins: int | None = None  # It was made by a tap on this request.
    renewed_at: float = 0.0  # Its owner last asked for the same again at this time.
    # Its owner shared no channel with the owners of the requests that had these keys.
    apart_from: tuple[tuple[int, float], ...] = ()
    pairing: Pairing | None = None
    fell_through: bool = False  # Its last ready check came to nothing.
    ending: Ending | None = None
    table_id: int | None = None
    played_in: int | None = None  # This is the game's channel, if it has one.
    version: int = 0

    @property
    def user_id(self) -> int:
        return self.seat.user_id or 0

    @property
    def user_ids(self) -> list[int]:
        return [self.user_id]

    @property
    def guild_id(self) -> int | None:
        return self.venue.guild_id if self.venue else None

    @property
    def is_open(self) -> bool:
        return self.ending is None

    @property
    def is_waiting(self) -> bool:
        return self.is_open and self.pairing is None

    @property
    def is_asked(self) -> bool:
        return self.pairing is not None and self.pairing.asked_at is not None

    @property
    def meets_strangers(self) -> bool:
        return self.pairing is not None and self.pairing.anywhere

    @property
    def is_ready(self) -> bool:
        return self.pairing is not None and self.pairing.ready

    @property
    def lapses_at(self) -> float:
        life = 30 * MINUTE if self.wanted.is_live else 7 * DAY
        return max(self.made_at, self.renewed_at) + life

    @property
    def key(self) -> tuple[int, float]:
        """This changes when it is renewed, as it may then be in another channel."""
        return self.id, self.renewed_at

    def repeats(self, other: "Request") -> bool:
        mine, theirs = ((each.wanted, each.guild_id, each.anywhere) for each in (self, other))
        return mine == theirs


def renew(request: Request, again: Request) -> Request:
    """Asking again keeps the place in the queue, and takes all else from the new request."""
    if not request.is_waiting:
        return request
    again = replace(again, id=request.id, version=request.version, rating=request.rating)
    return replace(again, made_at=request.made_at, renewed_at=again.made_at)


def end(request: Request, ending: Ending) -> Request:
    return replace(request, ending=ending, pairing=None) if request.is_open else request


def release(request: Request) -> Request:
    """Put it back in the queue, at the place that it had."""
    if request.pairing is None:
        return request
    return replace(request, pairing=None, fell_through=request.fell_through or request.is_asked)


def ready(request: Request, match_id: int) -> Request:
    if request.pairing is None or request.pairing.match_id != match_id:
        raise RefusalError(
            tr("That match is over, but you are still looking, and keep your place.")
            if request.is_open
            else tr("That request has ended. `/games` lists your games, and `/find` looks again.")
        )
    return replace(request, pairing=replace(request.pairing, ready=True))
