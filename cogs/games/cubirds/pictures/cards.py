"""The bird cards, in each shape that the pictures need."""

from cogs.games.cubirds.pictures.colours import (
    BIRD_GROUNDS,
    FOREST,
    FOREST_DEEP,
    FOREST_LIGHT,
    FOREST_TEXT,
)
from cogs.pictures import pieces, theme
from cogs.pictures.sketch import Sketch
from cogs.pictures.sprites import Sprite, cached
from games.cubirds.names import species_name
from games.cubirds.species import IDS, SPECIES

GROUND = FOREST
TILE_WIDTH = 84
_RADIUS = 10


def drawing_of(bird: int) -> str:
    return f"birds/{IDS[bird]}"


def colour_of(bird: int) -> str:
    return BIRD_GROUNDS[IDS[bird]]


def face(bird: int, width: int, height: int, *, named: bool = False) -> Sketch:
    """A whole card: the bird, and at its foot the small and the big flock."""
    species = SPECIES[bird]
    foot = round(width * (0.26 if named else 0.32))
    sketch = Sketch(width, height)
    sketch.rounded((0, 0, width, height), width // 9, theme.CREAM)
    rim = width // 28
    picture = (rim, rim, width - 2 * rim, height - foot - rim)
    sketch.rounded(picture, width // 9 - rim, colour_of(bird))
    caption = width // 6 if named else 0
    size = round(width * 0.82)
    sketch.drawing(width // 2, (height - foot - caption + rim) // 2 + 1, drawing_of(bird), size)
    if named:
        y = height - foot - caption * 2 // 3
        sketch.text(width // 2, y, species_name(bird), width // 8, theme.INK, width - 4 * rim)
    # Not "4/6", which would read as four cards held out of six.
    half, y = width // 2, height - foot // 2
    big_flock = (half, height - foot + rim, half - rim, foot - 2 * rim)
    sketch.rounded(big_flock, width // 9 - rim, theme.GOLD)
    size = round(foot * (0.64 if named else 0.72))
    sketch.text((half + rim) // 2, y, f"{species.small_flock}+", size, theme.INK)
    sketch.text(half + (half - rim) // 2, y, f"{species.big_flock}+", size, theme.INK)
    return sketch


@cached
def card(bird: int, width: int, height: int) -> Sprite:
    return face(bird, width, height).sprite(GROUND)


@cached
def tile(bird: int, height: int, *, overlapping: bool = False) -> Sprite:
    """The top card of a stack in a row."""
    sketch = _blank_tile(bird, height, TILE_WIDTH)
    size = min(TILE_WIDTH, height) - 8
    sketch.drawing(TILE_WIDTH // 2, height // 2, drawing_of(bird), size)
    return sketch.cutout(GROUND) if overlapping else sketch.sprite(GROUND)


@cached
def tile_edge(bird: int, height: int) -> Sprite:
    """What shows, to the left, of a card lower in a stack."""
    return _blank_tile(bird, height, 2 * _RADIUS + 2).cutout(GROUND)


def _blank_tile(bird: int, height: int, shown_width: int) -> Sketch:
    # The dark rim parts a card from the one under it.
    sketch = Sketch(shown_width, height)
    sketch.rounded((0, 0, TILE_WIDTH, height), _RADIUS, GROUND)
    sketch.rounded((2, 0, TILE_WIDTH - 4, height), _RADIUS - 1, colour_of(bird))
    return sketch


@cached
def count_badge(count: int) -> Sprite:
    width = 32 if count < 10 else 42
    sketch = Sketch(width, 32)
    sketch.rounded((0, 0, width, 32), 16, theme.CREAM)
    sketch.rounded((2, 2, width - 4, 28), 14, theme.INK)
    sketch.text(width // 2, 16, str(count), 23, theme.WHITE)
    return sketch.cutout(theme.CREAM)  # it lies half on a card: a dark fringe would show


@cached
def collected(bird: int, count: int) -> Sprite:
    """One species of a collection; a shadow of the bird while there is none."""
    if not count:
        return pieces.drawing(drawing_of(bird), 32, FOREST_DEEP, FOREST_LIGHT)
    sketch = Sketch(56, 36)
    sketch.rounded((0, 0, 56, 36), 7, colour_of(bird))
    sketch.drawing(19, 18, drawing_of(bird), 34)
    sketch.text(45 if count < 10 else 44, 18, str(count), 24 if count < 10 else 16, theme.INK)
    return sketch.sprite(FOREST_DEEP)


@cached
def hand_size(count: int) -> Sprite:
    """Card backs, with how many cards a seat holds."""
    sketch = Sketch(46, 36)
    sketch.rounded((0, 3, 30, 30), 6, FOREST_TEXT)
    sketch.rounded((4, 0, 42, 36), 8, FOREST_DEEP)
    sketch.rounded((6, 0, 40, 36), 7, FOREST_LIGHT)
    sketch.text(26, 18, str(count), 22 if count < 100 else 18, theme.CREAM)
    return sketch.sprite(FOREST_DEEP)
