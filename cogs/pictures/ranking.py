"""A ranked list of people: a tournament's final standings."""

from collections.abc import Sequence

from cogs.pictures import lettering, names, theme
from cogs.pictures.picture import Line
from cogs.pictures.sketch import Sketch

_GROUND, _STRIPE, _DIM = "#0e2c33", "#17424a", "#a5c9c6"
_MEDALS = {1: theme.GOLD, 2: "#dfe8ee", 3: "#e0a06a"}
_TOP, _ROW, _MARGIN = 112, 54, 16
_NAME_LEFT, _NAME_ROOM, _SCORE_X, _ASIDE_X = 100, 370, 570, 710


def ranking_picture(
    title: str, headings: tuple[str, str], lines: Sequence[Line], footer: str = ""
) -> bytes:
    bottom = _TOP + _ROW * len(lines)
    sketch = Sketch(theme.WIDTH, bottom + (56 if footer else _MARGIN), _GROUND)
    sketch.text(theme.WIDTH // 2, 40, title, 34, theme.CREAM, theme.WIDTH - 2 * _MARGIN)
    for heading, x in zip(headings, (_SCORE_X, _ASIDE_X), strict=True):
        sketch.text(x, _TOP - 22, heading, 22, _DIM, 130)
    for index, line in enumerate(lines):
        _draw_line(sketch, line, _TOP + _ROW * index, striped=index % 2 == 0)
    if footer:
        sketch.text(theme.WIDTH // 2, bottom + 28, footer, 24, _DIM, theme.WIDTH - 2 * _MARGIN)
    return sketch.compact_png()


def _draw_line(sketch: Sketch, line: Line, top: int, striped: bool) -> None:
    y, ink = top + _ROW // 2, theme.GOLD if line.crowned else theme.CREAM
    if striped:
        sketch.rounded((_MARGIN, top, theme.WIDTH - 2 * _MARGIN, _ROW), 14, _STRIPE)
    if line.place in _MEDALS:
        sketch.disc(56, y, 22, _MEDALS[line.place])
    sketch.text(56, y, str(line.place), 28, theme.INK if line.place in _MEDALS else _DIM)
    name = names.shortened(names.drawable(line.name) or line.handle, _NAME_ROOM)
    width = lettering.width(name, names.SIZE)
    sketch.text(_NAME_LEFT + width // 2, y, name, names.SIZE, ink)
    if line.crowned:
        sketch.drawing(_NAME_LEFT + width + 32, y, "crown", 44)
    sketch.text(_SCORE_X, y, line.score, 32, ink)
    sketch.text(_ASIDE_X, y, line.aside, 26, _DIM)
