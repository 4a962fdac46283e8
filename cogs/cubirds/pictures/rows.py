"""The four rows, each species' run as one stack on a perch."""

from itertools import groupby

from cogs.cubirds.pictures import cards
from cogs.pictures import markers, pieces, theme
from cogs.pictures.canvas import Canvas
from cogs.pictures.sketch import Sketch
from cogs.pictures.sprites import Sprite, cached
from games.cubirds.events import Turn
from games.cubirds.state import Row

_LEFT, _RIGHT = 58, 792
_MIN_GAP, _MAX_GAP = 8, 18
_MAX_FAN = 12
_MAX_EDGES = 4
_MARGIN = 18


def draw_row(canvas: Canvas, number: int, row: Row, top: int, pitch: int, lay: Turn | None) -> None:
    """`lay` is the latest turn, if it was in this row."""
    height = pitch - _MARGIN
    fill = theme.GOLD if lay else theme.CREAM
    canvas.centre(
        pieces.badge(str(number), 30, theme.INK, fill, cards.GROUND), 29, top + height // 2
    )
    canvas.panel((_LEFT, top + height, _RIGHT - _LEFT, 6), 3, theme.WOOD, cards.GROUND)
    stacks = [(bird, len(list(run))) for bird, run in groupby(row)]
    edges = sum(min(count - 1, _MAX_EDGES) for _, count in stacks)
    # Spare room goes first to fanning the stacks out, and then to the gaps between them.
    gaps = len(stacks) - 1
    spare = _RIGHT - _LEFT - len(stacks) * cards.TILE_WIDTH
    fan = min(_MAX_FAN, (spare - gaps * _MIN_GAP) // max(1, edges))
    fan = fan if fan >= 5 else 0
    spare -= fan * edges
    gap = min(_MAX_GAP, spare // max(1, gaps))
    left = _LEFT + (spare - gap * gaps) // 2
    for bird, count in stacks:
        laid_by = lay.seat if lay and lay.bird == bird else None
        left = _draw_stack(canvas, bird, count, (left, top), height, fan, laid_by) + gap


def _draw_stack(
    canvas: Canvas,
    bird: int,
    count: int,
    corner: tuple[int, int],
    height: int,
    fan: int,
    laid_by: int | None,
) -> int:
    """Gives the stack's right edge."""
    left, top = corner
    edges = min(count - 1, _MAX_EDGES) if fan else 0
    width = cards.TILE_WIDTH + edges * fan
    if laid_by is not None:
        canvas.frame((left - 4, top - 6, width + 8, height + 12), 14, cards.GROUND, cards.GROUND)
    for edge in range(edges):
        canvas.paste(cards.tile_edge(bird, height), left + edge * fan, top)
    canvas.paste(cards.tile(bird, height), left + edges * fan, top)
    if count > 1:
        canvas.paste(cards.count_badge(count), left + max(-4, edges * fan - 20), top - 6)
    if laid_by is not None:
        canvas.paste(_token(laid_by), left + width - 24, top + height - 24)
    return left + width


@cached
def _token(seat: int) -> Sprite:
    sketch = Sketch(32, 32)
    sketch.disc(16, 16, 16, theme.GOLD)
    sketch.disc(16, 16, 14, theme.INK)
    sketch.drawing(16, 16, markers.marker_drawing(seat), 20)
    return sketch.cutout(cards.GROUND)
