"""What a game must supply to be shown in Discord. A face is given views, never a state."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal, NamedTuple, Protocol

from discord import ButtonStyle

from bot.tables.model import Options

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


class Pictures(Protocol):
    def board(self, view: Any) -> bytes: ...
    def hand(self, view: Any) -> bytes: ...
    def closing(self, view: Any, winners: tuple[int, ...]) -> bytes: ...
    def cover(self) -> bytes: ...
    def emojis(self) -> dict[str, bytes]: ...


class Face(NamedTuple):
    colour: int
    pitch: str
    pictures: Pictures
    house_rules: Callable[[int, Options], str]  # by the number of players
    board_text: Callable[[Any, Icons], str]
    seat_text: Callable[[Any, int], str]
    hand_text: Callable[[Any, Icons], str]
    # What to ask the seat to act, given the move that it has picked, if any.
    prompt: Callable[[Any, str | None, Icons], Prompt]
    move_in_words: Callable[[str], str]
    # The move that the options chosen in a Menu stand for.
    menu_move: Callable[[Any, Sequence[int]], str] | None = None


def in_rows(choices: Sequence[Choice], width: int) -> list[Sequence[Choice]]:
    return [choices[first : first + width] for first in range(0, len(choices), width)]


BACK = Choice("Back", "back", emoji="↩️")
