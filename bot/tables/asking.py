"""What a table is asking people, or telling them. Stored as JSON, within the table."""

from dataclasses import dataclass
from typing import Literal

from bot.tables.paces import Pace

Question = Literal["stop", "pause", "casual"]
Topic = Literal["joined", "resumed", "rematch", "no_room"]


@dataclass(frozen=True, slots=True)
class Person:
    """Someone whom a table names, and who need have no seat."""

    user_id: int | None  # None once they have asked to be forgotten
    name: str = ""


@dataclass(frozen=True, slots=True)
class Invitation:
    user_id: int
    name: str
    number: int  # the table's `notices` when it was made, so that each notifies once


@dataclass(frozen=True, slots=True)
class Terms:
    """What sitting down in a lobby commits a person to."""

    rated: bool
    pace: Pace


@dataclass(frozen=True, slots=True)
class Vote:
    question: Question
    number: int  # its buttons carry this, so that an old one cannot answer a new question
    turn: int
    agreed: tuple[int, ...]  # seats, the asker's first
    refused: tuple[int, ...] = ()
    failed: bool = False  # it is then shown until the turn ends


@dataclass(frozen=True, slots=True)
class News:
    """The latest thing that happened which others should hear of."""

    topic: Topic
    number: int
    seat: int | None  # who did it
