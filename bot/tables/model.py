"""A table and its seats. These are stored as JSON, so a new field needs a default."""

from dataclasses import dataclass, replace
from typing import Annotated, Any, Literal

from pydantic import Field, PlainValidator

from bot.errors import RefusalError
from games.base import AnyGame
from games.computers import Level
from games.match import Match
from games.registry import GAMES

Pace = Literal["live", "slow", "none"]
Status = Literal["lobby", "playing", "finished", "closed"]
Ending = Literal["played", "forfeit", "stopped", "expired", "deserted", "gone"]


@dataclass(frozen=True, slots=True)
class Seat:
    name: str
    user_id: int | None = None  # None for a computer, or a person who asked to be forgotten
    level: Level | None = None
    presence: Literal["here", "away", "left"] = "here"
    misses: int = 0
    hints: int = 0
    by_dm: bool = True
    text_only: bool = False
    wins: int = 0  # over a run of rematches
    rating: tuple[int, int] | None = None  # before and after a rated game

    @property
    def playing(self) -> bool:
        """Whether a person is making this seat's moves."""
        return self.level is None and self.presence == "here"


@dataclass(frozen=True, slots=True)
class Options:
    pace: Pace | None = None  # as the host chose it
    group_pace: Pace = "live"  # otherwise, with two or more people
    hints: bool = True
    hands: int = 1


@dataclass(frozen=True, slots=True)
class Table:
    id: int
    game: str
    guild_id: int | None  # None for a game in a DM
    channel_id: int
    seats: tuple[Seat, ...]
    options: Options
    touched_at: float
    host: int = 0  # a seat, as are the votes and winners below
    status: Status = "lobby"
    version: int = 0  # counts every change
    step: int = 0  # rises with each move and take-back; see play.first_step
    take_backs: int = 0
    called_on_turn: int = 0  # when the seat to act was handed the turn, and notified
    deadline: float | None = None
    clock_set_at: float = 0.0
    reminded: bool = False  # of this deadline
    reminders: int = 0
    missed: tuple[int, int] | None = None  # the last turn lost to the clock, and whose it was
    obstacle: str | None = None  # why the channel cannot be written to
    stop_votes: tuple[int, ...] = ()
    stop_asked_on_turn: int = 0
    ending: Ending | None = None
    winners: tuple[int, ...] = ()
    rematches: int = 0  # games before this one in the run
    rematch_votes: tuple[int, ...] = ()
    rematch_until: float = 0.0  # when those votes lapse
    rematched: bool = False
    # Stored beside the JSON, as a record.
    match: Annotated[Match | None, PlainValidator(lambda m: m), Field(exclude=True)] = None

    @property
    def rules(self) -> AnyGame:
        return GAMES[self.game]

    @property
    def is_open(self) -> bool:
        return self.status in ("lobby", "playing")

    @property
    def people(self) -> list[int]:
        return [index for index, seat in enumerate(self.seats) if seat.level is None]

    @property
    def active(self) -> list[int]:
        """The seats of the people still playing."""
        return [index for index, seat in enumerate(self.seats) if seat.playing]

    @property
    def solo(self) -> bool:
        return len(self.people) == 1

    @property
    def paused(self) -> bool:
        return self.status == "playing" and not self.active

    @property
    def pace(self) -> Pace:
        return self.options.pace or ("none" if self.solo else self.options.group_pace)

    @property
    def turns(self) -> int:
        return self.match.state.turns if self.match else 0

    @property
    def to_act(self) -> int | None:
        return self.match.state.to_act if self.match and self.status == "playing" else None

    @property
    def waiting_for(self) -> int | None:
        """The seat to act, if a person is playing it."""
        seat = self.to_act
        return seat if seat is not None and self.seats[seat].playing else None

    @property
    def unopposed(self) -> int | None:
        """The last person playing, when every opponent has gone."""
        here = [index for index, seat in enumerate(self.seats) if seat.presence == "here"]
        return here[0] if self.status == "playing" and len(here) == 1 and self.active else None

    def seat_of(self, user_id: int) -> int | None:
        return next((i for i, seat in enumerate(self.seats) if seat.user_id == user_id), None)

    def require_seat(self, user_id: int) -> int:
        index = self.seat_of(user_id)
        if index is None:
            advice = "Tap **Join**." if self.status == "lobby" else "Open your own with `/play`."
            raise RefusalError(f"You don't have a seat at this table. {advice}")
        if self.is_open and self.seats[index].presence == "left":
            raise RefusalError("You left this game. You can start another with `/play`.")
        return index

    def require_open(self) -> None:
        if not self.is_open:
            raise RefusalError("That game is over. Start another with `/play`.")

    def require_dealt(self) -> Match:
        if self.match is None:
            self.require_open()
            raise RefusalError("The game hasn't begun. The host taps **Start** when all are in.")
        return self.match

    def require_match(self) -> Match:
        """The game in progress."""
        self.require_open()
        return self.require_dealt()

    def with_seat(self, index: int, **changes: Any) -> "Table":
        seat = replace(self.seats[index], **changes)
        return replace(self, seats=(*self.seats[:index], seat, *self.seats[index + 1 :]))
