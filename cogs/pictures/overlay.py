"""What a picture shows beyond the position: who is who, and moves under discussion."""

from typing import Literal, NamedTuple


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
