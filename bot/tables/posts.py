"""What is remembered about each message of a table. Stored as JSON: new fields need defaults."""

from collections.abc import Mapping
from dataclasses import dataclass, field

# A slot is one message's role at a table.
TABLE_SLOT, PING_SLOT = "table", "ping"


def dm_slot(seat: int) -> str:
    return f"dm:{seat}"


def panel_slot(seat: int) -> str:
    return f"panel:{seat}"


def reminder_slot(seat: int) -> str:
    return f"reminder:{seat}"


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
    shows: str = ""
    pictures: str = ""
    token: Token | None = None
    has_controls: bool = False
    turn: int = -1  # the turn that a table shows, or that a hand called its player to
    buried: bool = False
    refused_at: float | None = None  # DMs were closed
    explained: tuple[int, ...] = ()  # seats that pings have told about their closed DMs
    failures: int = 0
    retry_at: float = 0.0
    delayed_at: float = 0.0  # when Discord last failed to take it, short of refusing


Posts = Mapping[str, Post]
