"""What a picture shows beyond the position: who is who, and moves under discussion."""

from typing import Literal, NamedTuple


class Mark(NamedTuple):
    """A legal move of the view's seat: the advised one gets a star, and the played one a cross."""

    move: str
    kind: Literal["advised", "played"] = "advised"


class Overlay(NamedTuple):
    names: tuple[str, ...] = ()  # by seat, with no markup
    picked: str | None = None  # as given to the game's prompt
    marks: tuple[Mark, ...] = ()  # one or two

    def name(self, seat: int) -> str:
        return self.names[seat] if self.names else ""


BARE = Overlay()
