"""What is remembered about each message of a table. Stored as JSON: new fields need defaults."""

from collections.abc import Container, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Generic, Literal, NamedTuple, TypeVar, cast

from pydantic import ConfigDict, with_config


@dataclass(frozen=True, slots=True)
class Token:
    """An interaction's token: calls made through it are free of the global limit."""

    secret: str = field(repr=False)
    expires_at: float
    original_id: int | None  # the message that the interaction answered with, or updated


@dataclass(frozen=True, slots=True)
class Post:
    channel_id: int | None = None
    message_id: int | None = None
    sent_at: float = 0.0
    sends: int = 0  # part of the nonce, since a repeated nonce posts nothing
    shows: str = ""  # the key of its draft
    announced: str = ""  # the last occasion that its reader was notified of
    token: Token | None = None
    failures: int = 0
    retry_at: float = 0.0
    late: bool = False  # its reader is owed news, and has not had it
    stuck: bool = False  # and the cause is at Discord's end, so another way is worth trying
    arrived_late_at: float = 0.0


@dataclass(frozen=True, slots=True)
class TablePost(Post):
    buried_on_turn: int | None = None
    deletions: int = 0  # running, each soon after it was posted


@dataclass(frozen=True, slots=True)
class PingPost(Post):
    # Seats that have been told about their closed DMs, each with the occasion.
    explained: tuple[tuple[int, str], ...] = ()


@dataclass(frozen=True, slots=True)
class HandPost(Post):
    following: bool = False  # it shows each turn as it comes, and is not a dated snapshot
    next_game: bool = False  # another table waited for its reader when they last moved


@dataclass(frozen=True, slots=True)
class DmPost(HandPost):
    refused_at: float | None = None  # DMs were closed


_BLANK = {kind: kind() for kind in (Post, TablePost, PingPost, HandPost, DmPost)}
PostT = TypeVar("PostT", bound=Post)
Role = Literal["table", "ping", "call", "dm", "panel", "notice"]
_EVERYONE = 0


class Slot(NamedTuple, Generic[PostT]):
    """One message's role at a table."""

    role: Role
    kind: type[PostT]
    user_id: int = _EVERYONE


AnySlot = Slot[Any]
TABLE = Slot("table", TablePost)
PING = Slot("ping", PingPost)  # calls the player to act, where a DM cannot
CALL = Slot("call", Post)  # asks people in the channel for an answer


def dm(user_id: int) -> Slot[DmPost]:
    return Slot("dm", DmPost, user_id)


def panel(user_id: int) -> Slot[HandPost]:
    """A hand in the table's channel that only its owner sees."""
    return Slot("panel", HandPost, user_id)


def notice(user_id: int) -> Slot[Post]:
    """A reminder, or other news for one person."""
    return Slot("notice", Post, user_id)


@with_config(ConfigDict(extra="forbid"))
@dataclass(frozen=True, slots=True)
class Posts:
    """A table's posts, by role and then by whom each is for."""

    table: Mapping[int, TablePost] = field(default_factory=dict)
    ping: Mapping[int, PingPost] = field(default_factory=dict)
    call: Mapping[int, Post] = field(default_factory=dict)
    dm: Mapping[int, DmPost] = field(default_factory=dict)
    panel: Mapping[int, HandPost] = field(default_factory=dict)
    notice: Mapping[int, Post] = field(default_factory=dict)

    def __contains__(self, slot: AnySlot) -> bool:
        return slot.user_id in getattr(self, slot.role)

    def __getitem__(self, slot: Slot[PostT]) -> PostT:
        """A blank post, if the slot has never been used."""
        post: PostT | None = getattr(self, slot.role).get(slot.user_id)
        return post or cast(PostT, _BLANK[slot.kind])

    def with_post(self, slot: Slot[PostT], post: PostT) -> "Posts":
        changed: dict[str, Any] = {slot.role: {**getattr(self, slot.role), slot.user_id: post}}
        return replace(self, **changed)

    def only_for(self, people: Container[int]) -> "Posts":
        """Without the posts of anyone else, which hold their id and their DM's."""
        if all(user_id in people for user_id in (*self.dm, *self.panel, *self.notice)):
            return self

        def kept(posts: Mapping[int, PostT]) -> dict[int, PostT]:
            return {user_id: post for user_id, post in posts.items() if user_id in people}

        return replace(self, dm=kept(self.dm), panel=kept(self.panel), notice=kept(self.notice))
