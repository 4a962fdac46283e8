"""A table and its seats. These are stored as JSON, so a new field needs a default."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from itertools import starmap
from typing import Annotated, Any, Literal

from pydantic import ConfigDict, Field, PlainValidator, with_config

from bot.errors import RefusalError
from bot.tables.parts import (
    Admission,
    Hint,
    Mover,
    News,
    Pace,
    Rematch,
    Restore,
    Result,
    Span,
    Terms,
    Topic,
    TurnClock,
    Venue,
    Vote,
    Voting,
)
from bot.tables.policy import Policy
from bot.times import HOUR
from games.base import AnyGame, FirstBy
from games.computers import Level
from games.match import Match
from games.words import ENGLISH, tr

Status = Literal["lobby", "playing", "finished", "closed"]
CasualBecause = Literal["ratings_off", "daily_cap", "vote"]
# An obstacle keeps the bot from writing in a channel. All but the first two name a permission.
Obstacle = Literal[
    "locked",
    "no_access",
    "view_channel",
    "send_messages",
    "send_messages_in_threads",
    "create_public_threads",
    "embed_links",
    "attach_files",
]
_NOT_IN_JSON = (PlainValidator(lambda value: value), Field(exclude=True))


@dataclass(frozen=True, slots=True)
class Seat:
    name: str = ""  # A seat with no name is named in the reader's language.
    user_id: int | None = None  # This is None for a computer, or for someone who was forgotten.
    level: Level | None = None
    presence: Literal["here", "away", "left"] = "here"
    misses: int = 0  # This counts the turns missed since their last move.
    hints: int = 0  # This counts the hints taken in finished turns.
    by_dm: bool = True
    text_only: bool = False
    language: str = ENGLISH
    wins: int = 0  # This counts wins over a run of rematches.
    rating: tuple[int, int] | None = None  # This is the rating before and after a rated game.
    handle: str = ""  # Their username tells two people of one name apart.
    departure_order: int = 0  # This is 1 for the first to leave or go away, and so on.
    on_notice: int = 0  # They must make this many turns before a miss is forgiven.
    joined_at: float = 0.0
    agreed: Terms | None = None
    alias: int | None = None  # A forgotten person's results go under this id.
    excused_until: float = 0.0  # Someone else ended a pause that was to last until then.
    shuns_rematch: bool = False  # They get no DM about an offer, for the rest of this run.
    others_moves: tuple[Span, ...] = ()

    @property
    def playing(self) -> bool:
        """Whether a person is making this seat's moves."""
        return self.level is None and self.presence == "here"

    @property
    def takeovers(self) -> int:
        """How often the seat had changed hands, which tells its occupants apart."""
        return sum(span.mover == "predecessor" for span in self.others_moves)

    def mover(self, move_index: int) -> Mover | None:
        """Return who made that move in this seat, or None if its person did."""
        return next((s.mover for s in self.others_moves if s.start <= move_index < s.stop), None)


@dataclass(frozen=True, slots=True)
class Occupant:
    index: int
    seat: Seat


@dataclass(frozen=True, slots=True)
class Options:
    pace: Pace | None = None  # This is the host's choice, if they made one.
    group_pace: Pace = "live"  # Otherwise this pace applies, with two or more people.
    hints: bool = True  # In a lobby, this applies only if the game turns out casual.
    server_hints: bool = True  # The server allows hints at all.
    game: Mapping[str, Any] = field(default_factory=dict)  # The game's `options_model` checks it.
    may_call: bool = False  # The server names a role that a lobby may call.
    # The host chooses the stakes. "hints" means casual, but only while hints are on.
    stakes: Literal["rated", "casual", "hints"] = "rated"
    locked: bool = False  # Only those invited may join.
    challenge: bool = False  # There are two seats, and the deal comes when the second is taken.


@with_config(ConfigDict(extra="forbid"))
@dataclass(frozen=True, slots=True)
class Table:
    id: int
    rules: Annotated[AnyGame, *_NOT_IN_JSON]
    venue: Venue
    seats: tuple[Seat, ...]
    options: Options
    touched_at: float
    language: str = ENGLISH  # Its public messages are in this language.
    host: int = 0  # This is the index of the host's seat.
    policy: Annotated[Policy, *_NOT_IN_JSON] = field(default_factory=Policy)
    status: Status = "lobby"
    version: int = 0  # This counts every change.
    rated: bool = False  # The deal settles this.
    # Something besides seats and options made it casual.
    casual_because: CasualBecause | None = None
    match: Annotated[Match | None, *_NOT_IN_JSON] = None  # It is stored as a record.
    step: int = 0  # This rises with each move and take-back. See `first_step`.
    hint: Hint | None = None
    obstacles: tuple[Obstacle, ...] = ()
    restored: Restore | None = None
    lost_channel_on_turn: int | None = None
    first_by: FirstBy | None = None  # This is how the deal chose who acts first.
    notices: int = 0  # This counter numbers votes, invitations and news.
    news: News | None = None
    predecessors: tuple[Occupant, ...] = ()  # They left, and someone else took their seat.
    clock: TurnClock = field(default_factory=TurnClock)
    admission: Admission = field(default_factory=Admission)
    voting: Voting = field(default_factory=Voting)
    result: Result = field(default_factory=Result)
    rematch: Rematch = field(default_factory=Rematch)

    @property
    def game(self) -> str:
        return self.rules.id

    @property
    def guild_id(self) -> int | None:
        return self.venue.guild_id

    @property
    def channel_id(self) -> int:
        return self.venue.channel_id

    @property
    def held_channel_id(self) -> int:
        """The channel that it keeps other tables out of. Having lost it, it has a stand-in."""
        return -self.id if self.venue.channel_lost else self.venue.channel_id

    @property
    def has_hints(self) -> bool:
        return self.options.hints and self.options.server_hints

    @property
    def is_open(self) -> bool:
        return self.status in ("lobby", "playing")

    def is_recent(self, now: float) -> bool:
        """Whether it is open, or closed so lately that its last messages may still be owed."""
        return self.is_open or now <= self.touched_at + HOUR

    @property
    def people(self) -> list[int]:
        return [index for index, seat in enumerate(self.seats) if seat.level is None]

    @property
    def active(self) -> list[int]:
        """The seats of the people still playing."""
        return [index for index, seat in enumerate(self.seats) if seat.playing]

    @property
    def present(self) -> list[int]:
        """The seats of the computers, and of the people still playing."""
        return [index for index, seat in enumerate(self.seats) if seat.presence == "here"]

    @property
    def solo(self) -> bool:
        return len(self.people) == 1

    @property
    def is_lone(self) -> bool:
        """Whether it is a game in play with only one person who has not left."""
        staying = [index for index in self.people if self.seats[index].presence != "left"]
        return self.status == "playing" and len(staying) == 1

    @property
    def paused(self) -> bool:
        """Whether play has stopped, by agreement or because nobody is playing."""
        return self.status == "playing" and (self.clock.pause_until is not None or not self.active)

    @property
    def could_be_rated(self) -> bool:
        """Whether its own options and seats would let it be rated."""
        wanted = self.options.stakes == "rated" and self.venue.ladder is not None
        return wanted and len(self.people) == len(self.seats)

    @property
    def pace(self) -> Pace:
        return self.options.pace or ("none" if self.solo else self.options.group_pace)

    @property
    def turns(self) -> int:
        return self.match.state.turns if self.match else 0

    @property
    def first_step(self) -> int:
        """Steps start afresh each turn, since a running count would show who had paused to flock.

        A restore moves them all, or a button from the lost future would fit again one day.
        """
        moved = 1000 * (1 + int(self.restored.at) % 999_000) if self.restored else 0
        return self.turns * 10**9 + moved

    @property
    def hinted_move(self) -> str | None:
        return self.hint.move if self.hint and self.hint.step == self.step else None

    @property
    def user_ids(self) -> list[int]:
        return [seat.user_id for seat in self.seats if seat.user_id is not None]

    @property
    def occupants(self) -> list[Occupant]:
        """Whoever has each seat, and then those who had one before them."""
        return [*starmap(Occupant, enumerate(self.seats)), *self.predecessors]

    @property
    def bystanders(self) -> set[int]:
        """The ids that it holds of people with no seat, so that erasing them can find it."""
        admission, result = self.admission, self.result
        parted = (each.person for each in admission.partings)
        people = (*admission.invited, *parted, result.stopped_by, result.voided_by)
        named = {each.user_id for each in people if each and each.user_id}
        return {*named, *admission.removed, *admission.visitors} - {*self.user_ids}

    @property
    def to_act(self) -> int | None:
        return self.match.state.to_act if self.match and self.status == "playing" else None

    @property
    def waiting_for(self) -> int | None:
        """The seat to act, if a person is playing it and the game is not paused."""
        seat = self.to_act if self.clock.pause_until is None else None
        return seat if seat is not None and self.seats[seat].playing else None

    @property
    def unopposed(self) -> int | None:
        """The last person playing, when every opponent has gone."""
        here = self.present
        return here[0] if self.status == "playing" and len(here) == 1 and self.active else None

    def seat_of(self, user_id: int) -> int | None:
        return next((i for i, seat in enumerate(self.seats) if seat.user_id == user_id), None)

    def has_sat(self, user_id: int) -> bool:
        return user_id in (*self.user_ids, *(each.seat.user_id for each in self.predecessors))

    def waits_for(self, user_id: int) -> bool:
        return self.waiting_for is not None and self.seats[self.waiting_for].user_id == user_id

    def require_seat(self, user_id: int) -> int:
        index = self.seat_of(user_id)
        if index is None:
            raise RefusalError(
                tr("You don't have a seat at this table. Tap **Join**.")
                if self.status == "lobby" and not self.options.locked
                else tr("You don't have a seat at this table. Open your own with `/play`.")
            )
        if self.is_open and self.seats[index].presence == "left":
            raise RefusalError(tr("You left this game. You can start another with `/play`."))
        return index

    def require_open(self) -> None:
        if not self.is_open:
            raise RefusalError(tr("That game is over. Start another with `/play`."))

    def require_dealt(self) -> Match:
        if self.match is None:
            self.require_open()
            raise RefusalError(
                tr("The game hasn't begun. It starts when the challenge is accepted.")
                if self.options.challenge and self.solo
                else tr("The game hasn't begun. The host taps **Start** when all are in.")
            )
        return self.match

    def require_match(self) -> Match:
        """Return the match, or refuse unless it is in progress."""
        self.require_open()
        return self.require_dealt()

    def with_seat(self, index: int, **changes: Any) -> "Table":
        seat = replace(self.seats[index], **changes)
        return replace(self, seats=(*self.seats[:index], seat, *self.seats[index + 1 :]))

    def with_options(self, **changes: Any) -> "Table":
        return replace(self, options=replace(self.options, **changes))

    def with_clock(self, **changes: Any) -> "Table":
        return replace(self, clock=replace(self.clock, **changes))

    def with_admission(self, **changes: Any) -> "Table":
        return replace(self, admission=replace(self.admission, **changes))

    def with_vote(self, vote: Vote | None) -> "Table":
        return replace(self, voting=replace(self.voting, vote=vote))

    def with_result(self, **changes: Any) -> "Table":
        return replace(self, result=replace(self.result, **changes))

    def with_rematch(self, **changes: Any) -> "Table":
        return replace(self, rematch=replace(self.rematch, **changes))

    def vacated(self, index: int, presence: Literal["away", "left"]) -> "Table":
        order = self.seats[index].departure_order
        if self.seats[index].playing:
            order = 1 + max(seat.departure_order for seat in self.seats)
        return self.with_seat(index, presence=presence, departure_order=order)

    def with_news(self, topic: Topic, seat: int | None) -> "Table":
        return replace(self, notices=self.notices + 1, news=News(topic, self.notices + 1, seat))
