"""The colours of CuBirds, and its cards in each shape that the pictures need."""

from collections.abc import Iterator

from cogs.pictures import art, theme
from cogs.pictures.palette import Palette, Rgb, blends
from cogs.pictures.sketch import Sketch
from cogs.pictures.sprites import Sprite, cached
from games.cubirds.names import species_name
from games.cubirds.species import IDS, SPECIES

FOREST = "#17444a"
FOREST_DEEP = "#0e2c33"
FOREST_LIGHT = "#2b6166"
FOREST_TEXT = "#a5c9c6"
WOOD = "#c9935a"
LEAF = "#4fce7f"
GROUND = FOREST
TILE_WIDTH = 104
_RADIUS, _SIZES_WIDTH = 10, 24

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
    texts = (theme.CREAM, FOREST_TEXT, theme.GOLD, theme.INK)
    for text, ground in zip(texts, (FOREST, FOREST_DEEP, FOREST, LEAF), strict=True):
        yield from blends(text, ground, 5)
    for species, ground in BIRD_GROUNDS.items():
        yield from blends(ground, FOREST, 2)
        for colour in sorted(art.colours(f"birds/{species}")):
            yield from blends(ground, colour, 1)


PALETTE = Palette(
    (FOREST, FOREST_DEEP, FOREST_LIGHT, FOREST_TEXT, WOOD, LEAF, *BIRD_GROUNDS.values()),
    "birds",
    _edges,
)


def drawing_of(bird: int) -> str:
    return f"birds/{IDS[bird]}"


def colour_of(bird: int) -> str:
    return BIRD_GROUNDS[IDS[bird]]


def face(bird: int, width: int, height: int, *, named: bool = False) -> Sketch:
    """Draw a whole card: the bird, and below it the sizes of its small and big flocks."""
    species = SPECIES[bird]
    foot = round(width * 0.26) if named else 36
    sketch = Sketch(width, height)
    sketch.rounded((0, 0, width, height), width // 9, theme.CREAM)
    rim = width // 28
    picture = (rim, rim, width - 2 * rim, height - foot - rim)
    sketch.rounded(picture, width // 9 - rim, colour_of(bird))
    caption = width // 6 if named else 0
    size = min(round(width * 0.82), height - foot - 2 * rim)
    sketch.drawing(width // 2, (height - foot - caption + rim) // 2 + 1, drawing_of(bird), size)
    if named:
        y = height - foot - caption * 2 // 3
        sketch.text(width // 2, y, species_name(bird), width // 8, theme.INK, width - 4 * rim)
    # The sizes get a box each, because "4/6" would read as four cards held out of six.
    half, y = width // 2, height - foot // 2
    big_flock = (half, height - foot + rim, half - rim, foot - 2 * rim)
    sketch.rounded(big_flock, width // 9 - rim, theme.GOLD)
    size = round(foot * (0.64 if named else 0.78))
    sketch.text((half + rim) // 2, y, f"{species.small_flock}+", size, theme.INK, half - rim)
    sketch.text(half + (half - rim) // 2, y, f"{species.big_flock}+", size, theme.INK, half - rim)
    return sketch


@cached
def card(bird: int, width: int, height: int) -> Sprite:
    return face(bird, width, height).sprite(GROUND)


@cached
def tile(bird: int, width: int, height: int, *, overlapping: bool = False) -> Sprite:
    """A tile is the top card of a stack in a row.

    Its flock sizes stand beside the bird, since five players leave a row no height to spare.
    """
    sketch, species = _blank_tile(bird, width, height, width), SPECIES[bird]
    left, half = width - 2 - _SIZES_WIDTH, height // 2
    sketch.drawing(left // 2 + 1, half, drawing_of(bird), min(left - 2, height - 6))
    sketch.rounded((left, 0, _SIZES_WIDTH, height), _RADIUS - 2, theme.CREAM)
    sketch.rounded((left, half, _SIZES_WIDTH, height - half), _RADIUS - 2, theme.GOLD)
    for cards, top in ((species.small_flock, 0), (species.big_flock, half)):
        sketch.text(left + _SIZES_WIDTH // 2, top + half // 2, str(cards), 28, theme.INK)
    return sketch.cutout(GROUND) if overlapping else sketch.sprite(GROUND)


@cached
def tile_edge(bird: int, height: int) -> Sprite:
    """A card that is lower in a stack shows only its left edge."""
    return _blank_tile(bird, TILE_WIDTH, height, 2 * _RADIUS + 2).cutout(GROUND)


def _blank_tile(bird: int, width: int, height: int, shown_width: int) -> Sketch:
    # The dark rim parts a card from the one under it.
    sketch = Sketch(shown_width, height)
    sketch.rounded((0, 0, width, height), _RADIUS, GROUND)
    sketch.rounded((2, 0, width - 4, height), _RADIUS - 1, colour_of(bird))
    return sketch


@cached
def count_badge(count: int) -> Sprite:
    width = 38 if count < 10 else 50
    sketch = Sketch(width, 38)
    sketch.rounded((0, 0, width, 38), 19, theme.CREAM)
    sketch.rounded((2, 2, width - 4, 34), 17, theme.INK)
    sketch.text(width // 2, 19, str(count), 30, theme.WHITE)
    return sketch.cutout(theme.CREAM)  # A dark fringe would show where it overlaps a card.


@cached
def collected(bird: int, count: int) -> Sprite:
    """Draw one species of a collection, with its count if that is more than one."""
    sketch = Sketch(51, 42)
    sketch.rounded((0, 0, 51, 42), 7, colour_of(bird))
    if count == 1:
        sketch.drawing(25, 21, drawing_of(bird), 40)
    else:
        sketch.drawing(17, 21, drawing_of(bird), 34)
        sketch.text(40, 21, str(count), 30, theme.INK, 23)
    return sketch.sprite(FOREST_DEEP)


@cached
def hand_size(count: int) -> Sprite:
    """Draw two card backs, with the number of cards that a seat holds."""
    sketch = Sketch(50, 42)
    sketch.rounded((0, 3, 30, 36), 6, FOREST_TEXT)
    sketch.rounded((4, 0, 46, 42), 8, FOREST_DEEP)
    sketch.rounded((6, 0, 44, 42), 7, FOREST_LIGHT)
    sketch.text(28, 21, str(count), 30, theme.CREAM, 42)
    return sketch.sprite(FOREST_DEEP)
