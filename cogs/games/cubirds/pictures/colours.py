"""The colours of CuBirds' pictures."""

from collections.abc import Iterator

from cogs.pictures import art
from cogs.pictures.palette import Palette, Rgb, blends
from cogs.pictures.theme import CREAM, GOLD, INK

FOREST = "#17444a"
FOREST_DEEP = "#0e2c33"
FOREST_LIGHT = "#2b6166"
FOREST_TEXT = "#a5c9c6"
WOOD = "#c9935a"
LEAF = "#4fce7f"

BIRD_GROUNDS = {
    "flamingo": "#b5e8e2",
    "owl": "#cbc0f2",
    "toucan": "#bfe38a",
    "duck": "#a9d8f7",
    "parrot": "#ffe79a",
    "magpie": "#f9c4cf",
    "warbler": "#ffd0a1",
    "robin": "#dfe8ee",
}


def _edges() -> Iterator[Rgb]:
    for lettering in ((CREAM, FOREST), (FOREST_TEXT, FOREST_DEEP), (GOLD, FOREST), (INK, LEAF)):
        yield from blends(*lettering, 5)
    for species, ground in BIRD_GROUNDS.items():
        yield from blends(ground, FOREST, 2)
        for colour in sorted(art.colours(f"birds/{species}")):
            yield from blends(ground, colour, 1)


PALETTE = Palette(
    (FOREST, FOREST_DEEP, FOREST_LIGHT, FOREST_TEXT, WOOD, LEAF, *BIRD_GROUNDS.values()),
    "birds",
    _edges,
)
