"""A picture that has not been drawn yet, and the names and moves to draw over a position."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from games.words import current_language, in_language


class Mark(NamedTuple):
    """A legal move of the view's seat: the advised one gets a star, and the played one a cross."""

    move: str
    kind: Literal["advised", "played"] = "advised"


class Overlay(NamedTuple):
    names: tuple[str, ...] = ()  # The names are in seat order, and have no markup.
    picked: str | None = None  # This is the move that the player has selected, but not yet made.
    marks: tuple[Mark, ...] = ()  # A picture has room for two marks at most.

    def name(self, seat: int) -> str:
        return self.names[seat] if self.names else ""


BARE = Overlay()
# These are the seats from first to last, each with a word if its person left or was away.
Ranking = tuple[tuple[int, str], ...]


class Line(NamedTuple):
    """One person in a picture of standings."""

    place: int
    name: str
    handle: str  # The username is drawn if the font lacks a letter of the name.
    score: str
    aside: str
    crowned: bool = False


@dataclass(frozen=True)  # Slots would make it several times slower to pickle.
class Picture:
    filename: str
    alt: str
    # `draw` is pickled, so it must be a module's function, or a `partial` of one with plain values.
    draw: Callable[[], bytes]
    public: bool = False  # A public picture holds no secret, so messages may share one drawing.
    owner: tuple[int, int] | None = None  # This table's seat may be sent its last drawing again.
    shows: object = None  # Pictures that agree in this look alike. By default, `draw` must agree.
    language: str = field(default_factory=current_language)

    def png(self) -> bytes:
        with in_language(self.language):
            return self.draw()


def draw_all(pictures: Sequence[Picture]) -> list[bytes]:
    return [picture.png() for picture in pictures]


def warm_up(drawings: Sequence[Callable[[], bytes]]) -> float:
    for draw in drawings:
        with suppress(Exception):  # It is reported when it is asked for, and stops no other.
            draw()
    return 1.0  # This is all of the worker's preparation.
