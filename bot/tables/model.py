"""A table and its seats. These are stored as JSON, so a new field needs a default."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import ConfigDict, Field, PlainValidator, with_config

from bot.errors import RefusalError
from bot.tables.asking import Invitation, News, Person, Question, Terms, Topic, Vote
from bot.tables.daily import Daily
from bot.tables.paces import Pace
from bot.tables.venue import Venue
from games.base import AnyGame
from games.computers import Level
from games.match import Match
from games.words import ENGLISH, tr

Status = Literal["lobby", "playing", "finished", "closed"]
Ending = Literal[
    "played",
    "forfeit",
    "time_limit",
    "stopped",
    "moderated",
    "declined",
    "expired",
    "deserted",
    "gone",
]
CasualBecause = Literal["ratings_off", "daily_cap", "vote"]
# Why the bot cannot write in a channel: a permission that it lacks, or one of the first two.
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
    name: str = ""  # as its person gave it; any other seat is named in the reader's language
    user_id: int | None = None  # None for a computer, or a person who asked to be forgotten
    level: Level | None = None
    presence: Literal["here", "away", "left"] = "here"
    misses: int = 0  # since their last move
    hints: int = 0  # in finished turns
    by_dm: bool = True
    text_only: bool = False
    language: str = ENGLISH
    wins: int = 0  # over a run of rematches
    rating: tuple[int, int] | None = None  # before and after a rated game
    handle: str = ""  # their username, which tells two people of one name apart
    went: int = 0  # 1 for the first to leave or go away, and so on
    on_notice: int = 0  # turns still to make before a miss is forgiven
    joined_at: float = 0.0
    agreed: Terms | None = None
    alias: int | None = None  # the id that a forgotten person's results go under

    @property
    def playing(self) -> bool:
        """Whether a person is making this seat's moves."""
        return self.level is None and self.presence == "here"


@dataclass(frozen=True, slots=True)
class Options:
    pace: Pace | None = None  # as the host chose it
    group_pace: Pace = "live"  # otherwise, with two or more people
    hints: bool = True  # in a lobby, should the game turn out casual
    game: Mapping[str, Any] = field(default_factory=dict)  # of the game's own `options_model`
    # As the host chose. "hints" is casual for their sake, and so only while they are on.
    stakes: Literal["rated", "casual", "hints"] = "rated"
    locked: bool = False  # to those invited
    challenge: bool = False  # two seats, dealt when the second is taken
    tournament: bool = False  # outside the daily cap, and with no votes or rematch


class Hint(NamedTuple):
    """The latest of this turn. Others learn of it only when the turn ends."""

    step: int
    move: str
    asked: int  # times this turn


class Restore(NamedTuple):
    at: float
    turn: int


@dataclass(frozen=True, slots=True)
class RoundClock:
    """`ends_at` and `used` are public, so they change between turns, and never within one."""

    ends_at: float
    counted_to: float
    used: tuple[float, ...]  # by seat
    this_turn: float = 0.0  # used by the seat to act
    owed: float = 0.0  # to `ends_at`, for outages
    moved: tuple[int, ...] = ()  # the seats that have made a move of their own


class Job(NamedTuple):
    """Work for the timer. There is at most one of each kind for a subject."""

    kind: str
    subject: int = 0


@with_config(ConfigDict(extra="forbid"))
@dataclass(frozen=True, slots=True)
class Table:
    id: int
    rules: Annotated[AnyGame, *_NOT_IN_JSON]
    venue: Venue
    seats: tuple[Seat, ...]
    options: Options
    touched_at: float
    language: str = ENGLISH  # of its public messages
    host: int = 0  # a seat, as are the votes and winners below
    status: Status = "lobby"
    rated: bool = False  # settled at the deal
    casual_because: CasualBecause | None = None  # where its seats and options do not say
    version: int = 0  # counts every change
    step: int = 0  # rises with each move and take-back; see `first_step`
    hint: Hint | None = None
    called_on_turn: int = 0  # when the seat to act was handed the turn, and notified
    deadline: float | None = None
    clock_set_at: float = 0.0
    round_clock: RoundClock | None = None  # in a tournament
    reminded: bool = False  # of this deadline, this hold-up or this pause's end
    held_up: bool = False  # a clockless turn has taken so long that the others may take the win
    pause_until: float | None = None  # as agreed
    reminders: int = 0
    missed: tuple[int, int] | None = None  # the last turn lost to the clock, and whose it was
    obstacles: tuple[Obstacle, ...] = ()
    restored: Restore | None = None  # from a backup
    invited: tuple[Invitation, ...] = ()
    removed: tuple[int, ...] = ()  # user ids, as are the visitors
    visitors: tuple[int, ...] = ()  # who joined the lobby and left it, and are no longer news
    notices: int = 0  # numbers its votes, invitations and news
    vote: Vote | None = None
    refused_until: Mapping[Question, int] = field(default_factory=dict)  # a turn
    news: News | None = None
    stopped_by: Person | None = None
    voided_by: Person | None = None
    ending: Ending | None = None
    winners: tuple[int, ...] = ()
    sets_off: Job | None = None  # when it ends
    daily: Daily | None = None  # if it is an attempt at a daily deal
    rematches: int = 0  # games before this one in the run
    rematch_votes: tuple[int, ...] = ()
    rematch_until: float = 0.0  # when those votes lapse
    rematch_askers: tuple[int, ...] = ()
    rematched: bool = False
    rematch_in: int | None = None  # a channel
    match: Annotated[Match | None, *_NOT_IN_JSON] = None  # stored beside the JSON, as a record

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
        """By agreement, or because nobody is playing."""
        return self.status == "playing" and (self.pause_until is not None or not self.active)

    @property
    def could_be_rated(self) -> bool:
        """As far as its own options and seats go."""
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
    def bystanders(self) -> set[int]:
        """Everyone else whose id it holds, so that erasing them can find it."""
        named = (each.user_id for each in (*self.invited, self.stopped_by, self.voided_by) if each)
        return {*filter(None, named), *self.removed, *self.visitors} - {*self.user_ids}

    @property
    def to_act(self) -> int | None:
        return self.match.state.to_act if self.match and self.status == "playing" else None

    @property
    def waiting_for(self) -> int | None:
        """The seat to act, if a person is playing it and the game is not paused."""
        seat = self.to_act if self.pause_until is None else None
        return seat if seat is not None and self.seats[seat].playing else None

    @property
    def unopposed(self) -> int | None:
        """The last person playing, when every opponent has gone."""
        here = [index for index, seat in enumerate(self.seats) if seat.presence == "here"]
        return here[0] if self.status == "playing" and len(here) == 1 and self.active else None

    def is_sealed(self, now: float) -> bool:
        """Whether it is over, but others may still be playing the same cards."""
        return self.daily is not None and not self.is_open and now < self.daily.closes_at

    def seat_of(self, user_id: int) -> int | None:
        return next((i for i, seat in enumerate(self.seats) if seat.user_id == user_id), None)

    def waits_for(self, user_id: int) -> bool:
        return self.waiting_for is not None and self.seats[self.waiting_for].user_id == user_id

    def require_seat(self, user_id: int) -> int:
        index = self.seat_of(user_id)
        if index is None:
            raise RefusalError(
                tr("You don't have a seat at this table. Tap **Join**.")
                if self.status == "lobby"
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
                tr("The game hasn't begun. The host taps **Start** when all are in.")
            )
        return self.match

    def require_match(self) -> Match:
        """The game in progress."""
        self.require_open()
        return self.require_dealt()

    def with_seat(self, index: int, **changes: Any) -> "Table":
        seat = replace(self.seats[index], **changes)
        return replace(self, seats=(*self.seats[:index], seat, *self.seats[index + 1 :]))

    def vacated(self, index: int, presence: Literal["away", "left"]) -> "Table":
        seat = self.seats[index]
        went = 1 + max(each.went for each in self.seats) if seat.playing else seat.went
        return self.with_seat(index, presence=presence, went=went)

    def with_news(self, topic: Topic, seat: int | None) -> "Table":
        return replace(self, notices=self.notices + 1, news=News(topic, self.notices + 1, seat))
