"""The four rows, each species' run as one stack on a perch, and the places where birds may go."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from cogs.games.cubirds.pictures import cards
from cogs.pictures import markers, pieces, theme
from cogs.pictures.canvas import Canvas
from cogs.pictures.png import Band
from cogs.pictures.sketch import Sketch
from cogs.pictures.sprites import Sprite, cached
from games.cubirds.events import Turn
from games.cubirds.moves import Side
from games.cubirds.rules import enclosed
from games.cubirds.state import Row

TOP = 14
_OVERHANG = 10  # A row's badges stand this far above its cards.
_LEFT, _RIGHT = 58, 792
_MIN_GAP, _MAX_GAP = 6, 18
_MIN_FAN, _MAX_FAN = 5, 12
_MAX_EDGES = 4
_MARGIN = 18
_PLACE, _PLACE_GAP = 76, 10
_TILE_WIDTHS = (cards.TILE_WIDTH, 84, 72, 62)

_Lay = tuple[int, int]  # A lay is a bird, and the seat that laid it.


class Place(NamedTuple):
    """A place is one end of a row. It shows how many cards this bird would take there."""

    bird: int
    side: Side
    mark: str | None = None  # This is the kind of Mark, if the move is marked.


class _Stack(NamedTuple):
    bird: int
    cards: int
    left: int
    width: int  # This is the width of one card.
    fan: int  # Each card under the top one shows this many pixels.

    @property
    def top_card_left(self) -> int:
        return self.left + self.fan * min(self.cards - 1, _MAX_EDGES)

    @property
    def right(self) -> int:
        return self.top_card_left + self.width


def bands(
    rows: tuple[Row, ...], pitch: int, latest: Turn | None, places: tuple[tuple[Place, ...], ...]
) -> list[Band]:
    """The rows, with the `latest` lay framed. `places` are given row by row."""
    lays = {latest.row: (latest.bird, latest.seat)} if latest else {}
    # A row with places is seldom drawn twice, so it stays out of the cache.
    draw = _band.__wrapped__ if any(places) else _band
    return [
        draw(row, places[index], index, index + 1 == len(rows), pitch, lays.get(index))
        for index, row in enumerate(rows)
    ]


@lru_cache(maxsize=512)  # A row takes about 7 kB.
def _band(
    row: Row, places: tuple[Place, ...], index: int, last: bool, pitch: int, lay: _Lay | None
) -> Band:
    top = _OVERHANG if index else TOP
    canvas = Canvas(top + pitch - (4 if last else _OVERHANG), cards.GROUND)
    _draw_row(canvas, index + 1, row, top, pitch, lay, places)
    return canvas.band()


def _draw_row(
    canvas: Canvas,
    number: int,
    row: Row,
    top: int,
    pitch: int,
    lay: _Lay | None,
    places: Sequence[Place],
) -> None:
    height = pitch - _MARGIN
    lit = lay or any(place.mark for place in places)
    badge = pieces.badge(
        str(number), 33, theme.INK, theme.GOLD if lit else theme.CREAM, cards.GROUND
    )
    canvas.centre(badge, 28, top + height // 2)
    lefts = [place for place in places if place.side == "left"]
    rights = [place for place in places if place.side == "right"]
    step = _PLACE + _PLACE_GAP
    stacks = _arrange(row, _LEFT + step * len(lefts), _RIGHT - step * len(rights))
    ends = [(place, _LEFT + step * order) for order, place in enumerate(lefts)]
    ends += [(place, _RIGHT - _PLACE - step * order) for order, place in enumerate(rights)]
    laid = next((stack for stack in stacks if lay and stack.bird == lay[0]), None)
    if laid:
        # The frame's foot is hidden behind the perch.
        box = (laid.left - 4, top - 6, laid.right - laid.left + 8, height + 12)
        canvas.frame(box, 14, cards.GROUND, cards.GROUND)
    # Two birds' strips in one row could not be told apart, so the advised one shows its own.
    advised = next((place.bird for place in places if place.mark == "advised"), None)
    for place, left in ends:
        if advised in (None, place.bird) or place.mark is None:
            _draw_taken(canvas, place, left, row, stacks, top, height)
    canvas.paste(_perch(), _LEFT - 4, top + height)
    for stack in stacks:
        _draw_stack(canvas, stack, top, height, framed=stack is laid or bool(places))
    for place, left in ends:
        _draw_place(canvas, place, len(enclosed(row, place.bird, place.side)), left, top, height)
    if lay and laid:
        canvas.paste(_token(lay[1]), laid.left - 20, top + height - 28)


def _arrange(row: Row, left: int, right: int) -> list[_Stack]:
    """Spare room goes first to fanning the stacks out, and then to the gaps between them."""
    runs = [(bird, len(list(run))) for bird, run in groupby(row)]
    edges = sum(min(count - 1, _MAX_EDGES) for _, count in runs)
    gaps = len(runs) - 1
    room = (right - left - gaps * _MIN_GAP) // max(1, len(runs))
    width = next((width for width in _TILE_WIDTHS if width <= room), _TILE_WIDTHS[-1])
    spare = right - left - len(runs) * width
    fan = min(_MAX_FAN, (spare - gaps * _MIN_GAP) // max(1, edges))
    fan = fan if fan >= _MIN_FAN else 0
    spare -= fan * edges
    gap = min(_MAX_GAP, spare // max(1, gaps))
    left += (spare - gap * gaps) // 2
    stacks = []
    for bird, count in runs:
        stacks.append(_Stack(bird, count, left, width, fan))
        left = stacks[-1].right + gap
    return stacks


def _draw_stack(canvas: Canvas, stack: _Stack, top: int, height: int, *, framed: bool) -> None:
    front = stack.top_card_left
    for left in range(stack.left, front, stack.fan or 1):
        canvas.paste(cards.tile_edge(stack.bird, height), left, top)
    overlapping = framed or front > stack.left
    canvas.paste(cards.tile(stack.bird, stack.width, height, overlapping=overlapping), front, top)
    if stack.cards > 1:
        badge = cards.count_badge(stack.cards)
        canvas.paste(badge, max(stack.left - 8, front + 14 - badge.width), top - _OVERHANG)


def _draw_taken(
    canvas: Canvas, place: Place, left: int, row: Row, stacks: list[_Stack], top: int, height: int
) -> None:
    """Draw a green strip from the place, behind the birds that it would take."""
    caught = len(list(groupby(enclosed(row, place.bird, place.side))))
    if not caught:
        return
    if place.side == "left":
        start, end = left, stacks[caught - 1].right + 4
    else:
        start, end = stacks[-caught].left - 4, left + _PLACE
    canvas.panel((start, top - 6, end - start, height + 12), 12, cards.LEAF, cards.GROUND)


def _draw_place(canvas: Canvas, place: Place, takes: int, left: int, top: int, height: int) -> None:
    if place.mark:
        canvas.paste(_marked_place(place.bird, place.mark, height), left - 2, top - 6)
        x = left + _PLACE - 4 if place.side == "left" else left + 4
        canvas.centre(markers.tag(place.mark), x, top + 12)
    elif takes:
        count = pieces.label(f"+{takes}", 44, theme.INK, cards.LEAF, _PLACE - 4)
        canvas.centre(count, left + _PLACE // 2, top + height // 2 - 2)
    else:
        canvas.paste(_empty_place(height - 4), left, top)


@cached
def _perch() -> Sprite:
    sketch = Sketch(_RIGHT - _LEFT + 8, 6)
    sketch.rounded((0, 0, *sketch.image.size), 3, cards.WOOD)
    return sketch.sprite(cards.GROUND)


@cached
def _empty_place(height: int) -> Sprite:
    sketch = Sketch(_PLACE, height)
    sketch.rounded((0, 0, _PLACE, height), 12, cards.FOREST_DEEP)
    sketch.text(_PLACE // 2, height // 2, "0", 33, cards.FOREST_TEXT)
    return sketch.sprite(cards.GROUND)


@cached
def _marked_place(bird: int, kind: str, height: int) -> Sprite:
    width, height = _PLACE + 4, height + 10
    sketch = Sketch(width, height)
    sketch.rounded((0, 0, width, height), 14, markers.MARK_COLOURS[kind])
    sketch.rounded((6, 6, width - 12, height - 12), 9, cards.colour_of(bird))
    sketch.drawing(width // 2, height // 2, cards.drawing_of(bird), min(width, height) - 16)
    return sketch.cutout(markers.MARK_COLOURS[kind])


@cached
def _token(seat: int) -> Sprite:
    sketch = Sketch(36, 36)
    sketch.disc(18, 18, 18, theme.GOLD)
    sketch.disc(18, 18, 16, theme.INK)
    sketch.drawing(18, 18, markers.marker_drawing(seat), 22)
    return sketch.cutout(theme.GOLD)
