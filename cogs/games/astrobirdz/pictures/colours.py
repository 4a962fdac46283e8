"""The colours of Astrobirdz's pictures."""

from collections.abc import Iterator

from cogs.pictures.palette import Palette, Rgb, blends
from cogs.pictures.theme import CREAM, GOLD, INK

SPACE = "#1a1a45"
SPACE_LIGHT = "#32326e"
SPACE_DIM = "#70709e"
SPACE_TEXT = "#b4b4e0"

SUIT_TINTS = {
    "blue": "#5cb8ff",
    "green": "#6fdc8c",
    "pink": "#ff8fc7",
    "yellow": "#ffdf52",
    "red": "#ff6f61",
    "white": "#dfe8ee",
    "orange": "#ffa347",
    "purple": "#b38ee8",
}


def _edges() -> Iterator[Rgb]:
    for lettering in ((CREAM, SPACE), (SPACE_TEXT, SPACE), (GOLD, SPACE)):
        yield from blends(*lettering, 5)
    for tint in SUIT_TINTS.values():
        yield from blends(tint, INK, 5)


PALETTE = Palette(
    (SPACE, SPACE_LIGHT, SPACE_DIM, SPACE_TEXT, *SUIT_TINTS.values()), "space", _edges
)
