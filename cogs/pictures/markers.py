"""The symbols for seats and for marked moves, which are the same in every game."""

from collections.abc import Callable, Sequence

from cogs.pictures import art, pieces, theme
from cogs.pictures.canvas import Canvas
from cogs.pictures.picture import Mark
from cogs.pictures.sketch import Sketch
from cogs.pictures.sprites import Sprite, cached

# These match `theme.SEAT_MARKERS`.
_SHAPES = ("circle", "square", "diamond", "heart", "clover", "bolt")
MARK_COLOURS = {"advised": theme.GOLD, "played": theme.CORAL}
_SIGNS = {"advised": "★", "played": "✗"}
_TAG = 44


@cached
def marker(seat: int, size: int, ground: str) -> Sprite:
    sketch = Sketch(size, size)
    sketch.drawing(size // 2, size // 2, marker_drawing(seat), size)
    return sketch.sprite(ground)


def marker_drawing(seat: int) -> str:
    return f"markers/{_SHAPES[seat]}"


def marker_colour(seat: int) -> str:
    (colour,) = art.colours(marker_drawing(seat))
    return colour


@cached
def tag(kind: str) -> Sprite:
    sketch = Sketch(_TAG, _TAG)
    sketch.disc(_TAG // 2, _TAG // 2, _TAG // 2, theme.INK)
    sketch.disc(_TAG // 2, _TAG // 2, _TAG // 2 - 2, MARK_COLOURS[kind])
    sketch.text(_TAG // 2, _TAG // 2, _SIGNS[kind], 30, theme.INK)
    return sketch.cutout(theme.INK)


def draw_legend(
    canvas: Canvas, marks: Sequence[Mark], in_words: Callable[[str], str], y: int, ground: str
) -> None:
    """Write marked moves in words across the picture, when the board has no place for them."""
    width = theme.WIDTH // len(marks)
    for index, (move, kind) in enumerate(marks):
        words = pieces.label(in_words(move), 32, MARK_COLOURS[kind], ground, width - _TAG - 24)
        canvas.centred_line(index * width + width // 2, y, tag(kind), words)
