"""How every game draws a marked move."""

from collections.abc import Callable, Sequence

from cogs.pictures import pieces, theme
from cogs.pictures.canvas import Canvas
from cogs.pictures.overlay import Mark
from cogs.pictures.sketch import Sketch
from cogs.pictures.sprites import Sprite, cached

COLOURS = {"advised": theme.GOLD, "played": theme.CORAL}
_SIGNS = {"advised": "★", "played": "✗"}
_TAG = 44


@cached
def tag(kind: str) -> Sprite:
    sketch = Sketch(_TAG, _TAG)
    sketch.disc(_TAG // 2, _TAG // 2, _TAG // 2, theme.INK)
    sketch.disc(_TAG // 2, _TAG // 2, _TAG // 2 - 2, COLOURS[kind])
    sketch.text(_TAG // 2, _TAG // 2, _SIGNS[kind], 30, theme.INK)
    return sketch.cutout(theme.INK)


def draw_legend(
    canvas: Canvas, marks: Sequence[Mark], in_words: Callable[[str], str], y: int, ground: str
) -> None:
    """For moves that have no place on the board: their tags and words, across the picture."""
    width = theme.WIDTH // len(marks)
    for index, (move, kind) in enumerate(marks):
        words = pieces.label(in_words(move), 32, COLOURS[kind], ground, width - _TAG - 24)
        canvas.centred_line(index * width + width // 2, y, tag(kind), words)
