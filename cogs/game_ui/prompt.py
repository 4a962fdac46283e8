"""What a game asks of the seat to act: a line of text, and controls."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from discord import ButtonStyle

from games.words import tr

PHONE_LABEL = 34  # characters of a button that a phone shows


class Choice(NamedTuple):
    """A button: it makes a move, picks one for a closer look, goes back, or is greyed out."""

    label: str
    does: Literal["move", "pick", "back", "nothing"]
    move: str = ""
    emoji: str | None = None
    style: ButtonStyle = ButtonStyle.secondary
    spelled_out: str = ""  # the label for when there is no picture, if `label` leans on one


class Menu(NamedTuple):
    placeholder: str
    options: Sequence[tuple[str, str]]  # label and emoji
    most: int


class Prompt(NamedTuple):
    text: str  # one line, for under the pictures
    rows: Sequence[Sequence[Choice] | Menu]
    spelled_out: str = ""  # the text for when there is no picture, if it differs
    so_far: str = ""  # in the middle of a turn, what the player has done in it


def in_rows(choices: Sequence[Choice], width: int) -> list[Sequence[Choice]]:
    return [choices[first : first + width] for first in range(0, len(choices), width)]


def back() -> Choice:
    return Choice(tr("Back"), "back", emoji="↩️")
