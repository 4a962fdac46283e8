"""The values that a table is made of: its venue, its pace, and the state of each of its rules.

They are stored as JSON, so a new field needs a default.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from math import inf
from typing import Literal, NamedTuple

from bot.digests import KeptOut
from bot.times import DAY, HOUR, MINUTE

VenueKind = Literal["server", "dm", "guest", "private", "anywhere"]
# These keep the bot from posting in a server's channel, though no moderator has forbidden it to.
Absence = Literal["not_a_member", "private_thread", "voice"]
Pace = Literal["blitz", "live", "slow", "postal", "none"]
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
Question = Literal["stop", "pause", "casual"]
Topic = Literal["joined", "resumed", "nudged", "rematch", "no_room"]
# A lone player's channel can be needed by others, and Discord can refuse a game its thread.
ChannelLost = Literal["deleted", "bot_removed", "needed", "no_thread"]
# This is what is known of the news of a turn. Within a turn it only moves along the list, so that
# nobody gains time by shutting the bot out and letting it in again.
Heard = Literal[
    "pending",  # It is on its way, and the clock runs.
    "untold",  # Nothing has told the player, so the clock waits.
    "cut_off",  # The channel is shut or gone, and DMs do not reach them.
    "blocked",  # The same, but they have stopped DMs that did reach them in this game.
    "told",
]
Mover = Literal["autopilot", "predecessor", "unknown"]


@dataclass(frozen=True, slots=True)
class Venue:
    # A "server" table is in a server's channel, and a "dm" table in the bot's DM with one person.
    # A "guest" table is in a chat where the bot can only answer interactions.
    # A "private" table shows only in its player's panel, and its channel id is a negative stand-in.
    # An "anywhere" table has such an id too. Its players are strangers, each in their own DM.
    kind: VenueKind
    channel_id: int
    guild_id: int | None = None
    bot_in_guild: bool = True
    channel_lost: ChannelLost | None = None  # The game goes on without its channel.
    parent_id: int | None = None  # Its channel is a public thread in this one.

    @property
    def audience_id(self) -> int:
        """The channel whose viewers may see the table."""
        return self.parent_id or self.channel_id

    @property
    def began_in_channel(self) -> bool:
        return self.kind not in ("private", "anywhere")

    @property
    def has_channel(self) -> bool:
        return self.began_in_channel and self.channel_lost is None

    @property
    def is_personal(self) -> bool:
        """Whether it is one person's alone, so that nobody else can have a seat there."""
        return self.kind in ("dm", "private")

    @property
    def is_gone(self) -> bool:
        """Whether the channel was deleted, or the bot was removed from its server."""
        return self.channel_lost in ("deleted", "bot_removed")

    @property
    def is_shared(self) -> bool:
        """Whether others can see the channel, so that no hand may be shown in it."""
        return self.kind in ("server", "guest")

    @property
    def bot_can_post(self) -> bool:
        return self.kind in ("server", "dm")

    @property
    def ruled_by(self) -> int | None:
        """The server whose settings and bars apply. One without the bot can set none."""
        return self.guild_id if self.bot_in_guild else None

    @property
    def ladder(self) -> int | None:
        """The server whose results and ratings a game here counts toward."""
        return self.guild_id if self.kind == "server" else None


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


@dataclass(frozen=True, slots=True)
class Person:
    """Someone whom a table names, and who need have no seat."""

    user_id: int | None  # This is None once they have asked to be forgotten.
    name: str = ""


@dataclass(frozen=True, slots=True)
class Invitation:
    user_id: int
    name: str
    number: int  # Invitations made together share a number, and notify once.
    handle: str = ""


@dataclass(frozen=True, slots=True)
class Parting:
    """A seat or an invitation that was lost or turned down, which someone has to be told of."""

    cause: Literal["removed", "declined"]
    person: Person
    number: int


@dataclass(frozen=True, slots=True)
class Terms:
    """What sitting down in a lobby commits a person to."""

    rated: bool
    pace: Pace


@dataclass(frozen=True, slots=True)
class Vote:
    question: Question
    number: int  # Its buttons carry this, so that an old one cannot answer a new question.
    turn: int
    agreed: tuple[int, ...]  # These are seats, and the asker's comes first.
    refused: tuple[int, ...] = ()
    failed: bool = False  # A failed vote is shown until the turn ends.


@dataclass(frozen=True, slots=True)
class News:
    """The latest thing that happened which others should hear of."""

    topic: Topic
    number: int
    seat: int | None  # This is the seat that did it, if any did.


class Hint(NamedTuple):
    """The latest hint of this turn. Others learn of it only when the turn ends."""

    step: int
    move: str
    asked: int  # This counts the hints asked for in this turn.
    plan: tuple[str, ...] = ()  # These are the coach's moves for the turn, with `move` among them.
    plan_starts: int = 0  # This is where the first of them would come among the match's moves.


class Span(NamedTuple):
    """A seat's moves from `start` up to `stop` were not its person's own."""

    start: int
    stop: int
    mover: Mover


class Restore(NamedTuple):
    """When a backup was restored, and which turn it held."""

    at: float
    turn: int


@dataclass(frozen=True, slots=True)
class TurnClock:
    """The state that `clock.py` keeps."""

    deadline: float | None = None
    set_at: float = 0.0
    starts_at: float | None = None  # The player to act is not on the clock until then.
    heard: Heard = "pending"
    nudged_at: float | None = None
    play_on: tuple[int, ...] = ()  # These seats want to play on without the player to act.
    called_on_turn: int = 0  # This is the turn on which the seat to act was notified.
    reminded: bool = False  # A reminder of this deadline, hold-up or pause's end has been sent.
    reminders: int = 0
    held_up: bool = False  # A clockless turn has taken so long that the others may take the win.
    pause_until: float | None = None
    missed: tuple[int, int] | None = None  # This is the last turn lost to the clock, and its seat.
    warming_up_at: int | None = (
        None  # At this step, a computer had to wait for its search to start.
    )


@dataclass(frozen=True, slots=True)
class Admission:
    """Who may sit down, as `lobby.py` keeps it. The numbers are user ids."""

    invited: tuple[Invitation, ...] = ()
    removed: tuple[int, ...] = ()
    visitors: tuple[int, ...] = ()  # They joined and left, so their joining again is not news.
    partings: tuple[Parting, ...] = ()
    kept_out: KeptOut = field(default_factory=KeptOut)  # These may not sit, and are forgotten.


@dataclass(frozen=True, slots=True)
class Voting:
    """The state that `votes.py` keeps."""

    vote: Vote | None = None
    # A question that was refused cannot be asked again before this turn.
    refused_until: Mapping[Question, int] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Result:
    """How the table ended, as `ending.py` keeps it."""

    ending: Ending | None = None
    winners: tuple[int, ...] = ()  # These are seats.
    stopped_by: Person | None = None
    voided_by: Person | None = None


@dataclass(frozen=True, slots=True)
class Rematch:
    """The state that `rematch.py` keeps. Votes and askers are seats."""

    earlier_games: int = 0  # This many games came before this one, in a run of rematches.
    votes: tuple[int, ...] = ()
    until: float = 0.0  # The votes lapse at this time.
    askers: tuple[int, ...] = ()
    unasked: tuple[int, ...] = ()  # These seats' people are barred, or cannot view the channel.
    casual: bool = False  # The offer is for a casual game, even if this one was rated.
    started: bool = False
    channel_id: int | None = None  # The rematch is played here.

    @property
    def is_offered(self) -> bool:
        return bool(self.votes) and not self.started
