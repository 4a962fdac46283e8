"""What a game asks of the seat to act: a line of text, and controls."""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

from discord import ButtonStyle

from games.words import tr

Icons = Mapping[str, str]  # uploaded application emojis, by name


class Choice(NamedTuple):
    """A button: it makes a move, picks one for a closer look, goes back, or is greyed out."""

    label: str
    does: Literal["move", "pick", "back", "nothing"]
    move: str = ""
    emoji: str | None = None
    style: ButtonStyle = ButtonStyle.secondary


class Menu(NamedTuple):
    placeholder: str
    options: Sequence[tuple[str, str]]  # label and emoji
    most: int


class Prompt(NamedTuple):
    text: str
    rows: Sequence[Sequence[Choice] | Menu]
    mid_turn: bool = False


def in_rows(choices: Sequence[Choice], width: int) -> list[Sequence[Choice]]:
    return [choices[first : first + width] for first in range(0, len(choices), width)]


def back() -> Choice:
    return Choice(tr("Back"), "back", emoji="↩️")
