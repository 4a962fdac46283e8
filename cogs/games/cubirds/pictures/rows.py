"""The four rows, each species' run as one stack on a perch."""

from itertools import groupby
from typing import NamedTuple

from cogs.games.cubirds.pictures import cards
from cogs.games.cubirds.pictures.colours import WOOD
from cogs.pictures import markers, pieces, theme
from cogs.pictures.canvas import Canvas
from cogs.pictures.sketch import Sketch
from cogs.pictures.sprites import Sprite, cached
from games.cubirds.events import Turn
from games.cubirds.state import Row

_LEFT, _RIGHT = 58, 792
_MIN_GAP, _MAX_GAP = 8, 18
_MIN_FAN, _MAX_FAN = 5, 12
_MAX_EDGES = 4
_MARGIN = 18


class _Stack(NamedTuple):
    bird: int
    cards: int
    left: int
    fan: int  # how much shows of each card under the top one

    @property
    def top_card_left(self) -> int:
        return self.left + self.fan * min(self.cards - 1, _MAX_EDGES)

    @property
    def right(self) -> int:
        return self.top_card_left + cards.TILE_WIDTH


def draw_row(canvas: Canvas, number: int, row: Row, top: int, pitch: int, lay: Turn | None) -> None:
    """`lay` is the latest turn, if it was in this row."""
    height = pitch - _MARGIN
    badge = pieces.badge(
        str(number), 30, theme.INK, theme.GOLD if lay else theme.CREAM, cards.GROUND
    )
    canvas.centre(badge, 29, top + height // 2)
    stacks = _arrange(row)
    laid = next((stack for stack in stacks if lay and stack.bird == lay.bird), None)
    if laid:
        # The frame's foot is hidden behind the perch.
        box = (laid.left - 4, top - 6, laid.right - laid.left + 8, height + 12)
        canvas.frame(box, 14, cards.GROUND, cards.GROUND)
    canvas.panel((_LEFT - 4, top + height, _RIGHT - _LEFT + 8, 6), 3, WOOD, cards.GROUND)
    for stack in stacks:
        _draw_stack(canvas, stack, top, height, framed=stack is laid)
    if lay and laid:
        canvas.paste(_token(lay.seat), laid.right - 26, top + height - 24)


def _arrange(row: Row) -> list[_Stack]:
    """Spare room goes first to fanning the stacks out, and then to the gaps between them."""
    runs = [(bird, len(list(run))) for bird, run in groupby(row)]
    edges = sum(min(count - 1, _MAX_EDGES) for _, count in runs)
    gaps = len(runs) - 1
    spare = _RIGHT - _LEFT - len(runs) * cards.TILE_WIDTH
    fan = min(_MAX_FAN, (spare - gaps * _MIN_GAP) // max(1, edges))
    fan = fan if fan >= _MIN_FAN else 0
    spare -= fan * edges
    gap = min(_MAX_GAP, spare // max(1, gaps))
    left = _LEFT + (spare - gap * gaps) // 2
    stacks = []
    for bird, count in runs:
        stacks.append(_Stack(bird, count, left, fan))
        left = stacks[-1].right + gap
    return stacks


def _draw_stack(canvas: Canvas, stack: _Stack, top: int, height: int, *, framed: bool) -> None:
    front = stack.top_card_left
    for left in range(stack.left, front, stack.fan or 1):
        canvas.paste(cards.tile_edge(stack.bird, height), left, top)
    canvas.paste(
        cards.tile(stack.bird, height, overlapping=framed or front > stack.left), front, top
    )
    if stack.cards > 1:
        badge = cards.count_badge(stack.cards)
        canvas.paste(badge, max(stack.left - 8, front + 14 - badge.width), top - 8)


@cached
def _token(seat: int) -> Sprite:
    sketch = Sketch(36, 36)
    sketch.disc(18, 18, 18, theme.GOLD)
    sketch.disc(18, 18, 16, theme.INK)
    sketch.drawing(18, 18, markers.marker_drawing(seat), 22)
    return sketch.cutout(theme.GOLD)
