"""What a game asks of the seat to act: a line of text, and controls."""

from collections.abc import Sequence
from typing import Literal, NamedTuple, TypeVar

from discord import ButtonStyle

from games.words import tr

T = TypeVar("T")
PHONE_LABEL = 34  # A phone shows this many characters of a button's label.


class Choice(NamedTuple):
    """A choice is a button that makes a move, selects one, goes back, or is greyed out."""

    label: str
    does: Literal["move", "pick", "back", "nothing"]
    move: str = ""
    emoji: str | None = None
    style: ButtonStyle = ButtonStyle.secondary
    spelled_out: str = ""  # This replaces a label that would be unclear without the picture.


class Menu(NamedTuple):
    placeholder: str
    options: Sequence[tuple[str, str]]  # Each option is a label and an emoji.
    most: int


class Prompt(NamedTuple):
    text: str  # This is one line, shown under the pictures.
    rows: Sequence[Sequence[Choice] | Menu]
    spelled_out: str = ""  # If given, this replaces the text when there is no picture.
    so_far: str = ""  # This tells what the player has already done in this turn.


def in_rows(controls: list[T], width: int) -> list[list[T]]:
    return [controls[first : first + width] for first in range(0, len(controls), width)]


def back() -> Choice:
    return Choice(tr("Back"), "back", emoji="↩️")
