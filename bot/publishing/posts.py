"""What is remembered about each message. It is stored as JSON, so new fields need defaults."""

from collections.abc import Container, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Generic, Literal, NamedTuple, TypeVar, cast

from pydantic import ConfigDict, with_config

_LASTING_FAILURES = 8  # These take about five minutes.


@dataclass(frozen=True, slots=True)
class Token:
    """An interaction's token: calls made through it are free of the global limit."""

    secret: str = field(repr=False)
    expires_at: float
    original_id: int | None  # The interaction answered with this message, or updated it.


@dataclass(frozen=True, slots=True)
class MessageState:
    channel_id: int | None = None
    message_id: int | None = None
    sent_at: float = 0.0
    sends: int = 0  # This is part of the nonce, since a repeated nonce posts nothing.
    shows: str = ""  # This is the key of what it shows.
    announced: str = ""  # This is the notification key that its reader last heard of.
    token: Token | None = None
    failures: int = 0
    retry_at: float = 0.0
    late: bool = False  # Its reader is owed news, and has not had it.
    stuck: bool = False  # The delay is at Discord's end, so another way is worth trying.
    arrived_late_at: float = 0.0

    def live_token(self, now: float) -> Token | None:
        return self.token if self.token and self.token.expires_at > now else None

    @property
    def is_refused(self) -> bool:
        """Whether Discord has turned down its news, rather than been slow with it."""
        return self.stuck and not self.late

    @property
    def is_failing(self) -> bool:
        """Whether its news was refused, or has met a fault for too long to be waited for."""
        return self.is_refused or (self.stuck and self.failures >= _LASTING_FAILURES)

    @property
    def in_trouble(self) -> bool:
        """Whether something is wrong with it that other messages may have to make up for."""
        return self.late or self.stuck or self.failures > 0


@dataclass(frozen=True, slots=True)
class TableState(MessageState):
    buried_on_turn: int | None = None
    deletions: int = 0  # It was deleted this many times running, each soon after it was posted.

    @property
    def in_trouble(self) -> bool:
        return self.deletions > 0 or super(TableState, self).in_trouble


@dataclass(frozen=True, slots=True)
class PingState(MessageState):
    # These seats have been told about their closed DMs, each by the ping with this key.
    explained: tuple[tuple[int, str], ...] = ()


@dataclass(frozen=True, slots=True)
class HandState(MessageState):
    following: bool = False  # It shows each turn as it comes, and is not a dated snapshot.
    next_game: bool = False  # Another table waited for its reader when they last moved.


@dataclass(frozen=True, slots=True)
class DmState(HandState):
    refused_at: float | None = None  # Their DMs were closed at this time.

    @property
    def in_trouble(self) -> bool:
        return self.refused_at is not None or super(DmState, self).in_trouble


_BLANK = {kind: kind() for kind in (MessageState, TableState, PingState, HandState, DmState)}
StateT = TypeVar("StateT", bound=MessageState)
Role = Literal["table", "ping", "call", "dm", "panel", "notice"]
_EVERYONE = 0


class Slot(NamedTuple, Generic[StateT]):
    """One message's role, and the person whom it is for."""

    role: Role
    kind: type[StateT]
    user_id: int = _EVERYONE


AnySlot = Slot[Any]
TABLE = Slot("table", TableState)  # This is the main public message: a table, or standings.
PING = Slot("ping", PingState)  # This calls the player to act, where a DM cannot.
CALL = Slot("call", MessageState)  # This asks or tells people something in the channel.


def dm(user_id: int) -> Slot[DmState]:
    return Slot("dm", DmState, user_id)


def panel(user_id: int) -> Slot[HandState]:
    """A hand in the table's channel that only its owner sees."""
    return Slot("panel", HandState, user_id)


def notice(user_id: int) -> Slot[MessageState]:
    """A reminder, or other news for one person."""
    return Slot("notice", MessageState, user_id)


@with_config(ConfigDict(extra="forbid"))
@dataclass(frozen=True, slots=True)
class MessageStates:
    """A subject's messages, by role and then by whom each is for."""

    table: Mapping[int, TableState] = field(default_factory=dict)
    ping: Mapping[int, PingState] = field(default_factory=dict)
    call: Mapping[int, MessageState] = field(default_factory=dict)
    dm: Mapping[int, DmState] = field(default_factory=dict)
    panel: Mapping[int, HandState] = field(default_factory=dict)
    notice: Mapping[int, MessageState] = field(default_factory=dict)

    def __contains__(self, slot: AnySlot) -> bool:
        return slot.user_id in getattr(self, slot.role)

    def __getitem__(self, slot: Slot[StateT]) -> StateT:
        """A slot that has never been used gives a blank state."""
        post: StateT | None = getattr(self, slot.role).get(slot.user_id)
        return post or cast(StateT, _BLANK[slot.kind])

    def with_post(self, slot: Slot[StateT], post: StateT) -> "MessageStates":
        changed: dict[str, Any] = {slot.role: {**getattr(self, slot.role), slot.user_id: post}}
        return replace(self, **changed)

    def only_for(self, people: Container[int]) -> "MessageStates":
        """Drop the posts of anyone else, which hold their id and their DM's."""
        if all(user_id in people for user_id in (*self.dm, *self.panel, *self.notice)):
            return self

        def kept(posts: Mapping[int, StateT]) -> dict[int, StateT]:
            return {user_id: post for user_id, post in posts.items() if user_id in people}

        return replace(self, dm=kept(self.dm), panel=kept(self.panel), notice=kept(self.notice))
