"""Line charts: each seat's chances through a game, and a player's rating over time."""

import itertools
import math
from collections.abc import Sequence

from cogs.pictures import markers, pieces, theme
from cogs.pictures.canvas import Canvas
from cogs.pictures.palette import Palette, blends, in_palette
from cogs.pictures.sketch import Point, Sketch
from games.words import tr

_HEIGHT = 420
_LEFT, _RIGHT, _TOP, _BOTTOM = 92, 704, 76, 360
_GROUND, _GRID, _TEXT = "#0e2c33", "#2b6166", "#a5c9c6"
_PALETTE = Palette(
    (_GROUND, _GRID, _TEXT),
    edges=lambda: [b for ink in (_TEXT, theme.CREAM, theme.GOLD) for b in blends(ink, _GROUND, 5)],
)
_MARKER = 32


@in_palette(_PALETTE)
def chances_chart(chances: Sequence[Sequence[float]], marked_turns: Sequence[int] = ()) -> bytes:
    """Each `chances[turn][seat]` is from 0 to 1. `marked_turns` are indices into `chances`."""
    if not chances:
        raise ValueError("A chart of chances needs at least one turn.")
    last_turn = len(chances) - 1
    sketch = _grid([_y(share) for share in (0, 0.25, 0.5, 0.75, 1)])
    for turn in marked_turns:
        if 0 <= turn <= last_turn:
            mark = round(_x(turn, last_turn))
            sketch.rounded((mark - 1, _TOP - 10, 2, _BOTTOM - _TOP + 10), 0, _TEXT)
            sketch.disc(mark, _TOP - 12, 7, theme.CREAM)
    lines = [_points(series, 0, 1) for series in zip(*chances, strict=True)]
    for seat, line in enumerate(lines):
        sketch.polyline(line, 4, markers.marker_colour(seat))
    ends = _spread([line[-1][1] for line in lines])
    for seat, line in enumerate(lines):
        sketch.polyline([line[-1], (_RIGHT + 30, ends[seat])], 1, markers.marker_colour(seat))
        sketch.drawing(_RIGHT + 50, round(ends[seat]), markers.marker_drawing(seat), _MARKER)
        # Markers along the line tell it from the others without colour.
        for third in range(3):
            x, y = line[int((third + (seat + 1) / (len(lines) + 1)) / 3 * len(line))]
            sketch.drawing(round(x), round(y), markers.marker_drawing(seat), 24)
    levels = [(tr("{percent}%", percent=percent), _y(percent / 100)) for percent in (0, 50, 100)]
    turns = [(str(turn), _x(turn, last_turn)) for turn in _ticks(0, last_turn)]
    return _finish(sketch, tr("Chance of winning, by turn"), levels, turns)


@in_palette(_PALETTE)
def rating_chart(ratings: Sequence[float], games: int | None = None) -> bytes:
    """`ratings` begin before the first game, and are evenly spaced over that many `games`."""
    if not ratings:
        raise ValueError("A rating chart needs at least one rating.")
    margin = max(2.0, (max(ratings) - min(ratings)) / 10)
    low, high = min(ratings) - margin, max(ratings) + margin
    levels = [(str(tick), _y((tick - low) / (high - low))) for tick in _ticks(low, high)]
    sketch = _grid([y for _, y in levels])
    line = _points(ratings, low, high)
    sketch.polyline(line, 4, theme.GOLD)
    if len(line) <= 30:
        for x, y in line:
            sketch.disc(round(x), round(y), 6, theme.GOLD)
    sketch.disc(_RIGHT, round(line[-1][1]), 9, theme.CREAM)
    sketch.text(_RIGHT + 52, round(line[-1][1]), str(round(ratings[-1])), 26, theme.CREAM)
    last = games or len(ratings) - 1
    steps = [(str(game), _x(game, last)) for game in _ticks(0, last)]
    return _finish(sketch, tr("Rating, by game"), levels, steps)


def _x(position: int, last: int) -> float:
    return _LEFT + (_RIGHT - _LEFT) * (position / last if last else 1)


def _y(share: float) -> float:
    return _BOTTOM - (_BOTTOM - _TOP) * min(1.0, max(0.0, share))


def _points(values: Sequence[float], low: float, high: float) -> list[Point]:
    last = len(values) - 1
    return [(_x(at, last), _y((value - low) / (high - low))) for at, value in enumerate(values)]


def _ticks(low: float, high: float) -> range:
    """Choose up to six round numbers between `low` and `high` to label an axis."""
    steps = (digit * 10**power for power in itertools.count() for digit in (1, 2, 5))
    step: int = next(step for step in steps if (high - low) / step < 6)
    return range(math.ceil(low / step) * step, math.floor(high) + 1, step)


def _spread(heights: Sequence[float]) -> list[float]:
    """Move the heights apart until markers placed at them do not overlap."""
    placed = list(heights)
    order = sorted(range(len(placed)), key=placed.__getitem__)
    for above, below in itertools.pairwise(order):
        placed[below] = max(placed[below], placed[above] + _MARKER + 2)
    floor = float(_BOTTOM)
    for seat in reversed(order):
        placed[seat] = min(placed[seat], floor)
        floor = placed[seat] - _MARKER - 2
    return placed


def _grid(heights: Sequence[float]) -> Sketch:
    sketch = Sketch(theme.WIDTH, _HEIGHT)
    for y in heights:
        sketch.rounded((_LEFT, round(y) - 1, _RIGHT - _LEFT, 2), 0, _GRID)
    return sketch


def _finish(
    sketch: Sketch,
    title: str,
    levels: Sequence[tuple[str, float]],
    steps: Sequence[tuple[str, float]],
) -> bytes:
    for text, y in levels:
        sketch.text(_LEFT // 2 - 2, round(y), text, 22, _TEXT)
    for text, x in steps:
        sketch.text(round(x), _BOTTOM + 32, text, 22, _TEXT)
    canvas = Canvas(_HEIGHT, _GROUND)
    canvas.paste(sketch.sprite(_GROUND), 0, 0)
    canvas.line(18, 30, pieces.label(title, 26, theme.CREAM, _GROUND, theme.WIDTH - 36))
    return canvas.png()
