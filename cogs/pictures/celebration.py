"""The top of a closing picture, with confetti and each winner's name and crowned marker."""

import random

from cogs.pictures import lettering, markers, names, pieces, theme
from cogs.pictures.canvas import Canvas
from cogs.pictures.picture import Overlay
from cogs.pictures.sketch import Sketch
from cogs.pictures.sprites import Sprite, cached
from games.words import tr

HEIGHT = 180
_CONFETTI_WIDTH = 130
_ROOM = theme.WIDTH - 2 * _CONFETTI_WIDTH
_CROWNED, _GAP = 64, 10
_LARGE_NAME, _LEAST_NAME_ROOM = 56, 90


def celebrate(canvas: Canvas, winners: tuple[int, ...], overlay: Overlay, ground: str) -> None:
    middle = theme.WIDTH // 2
    if not winners:
        canvas.centre(
            pieces.label(tr("Game over"), 60, theme.CREAM, ground, 780), middle, HEIGHT // 2
        )
        return
    canvas.paste(_confetti(1, ground), 0, 0)
    canvas.paste(_confetti(2, ground), theme.WIDTH - _CONFETTI_WIDTH, 0)
    room = (_ROOM - len(winners) * (_CROWNED + 2 * _GAP)) // len(winners)
    plates = [names.drawable(overlay.name(seat)) for seat in winners]
    if room < _LEAST_NAME_ROOM:  # The names do not fit, but the standings below show them.
        plates = [""] * len(winners)
    large = all(lettering.width(name, _LARGE_NAME) <= room for name in plates)
    labels = [names.label(n, room, ground, _LARGE_NAME if large else names.SIZE) for n in plates]
    left = middle - sum(_CROWNED + 2 * _GAP + label.width for label in labels) // 2 + _GAP
    for seat, label in zip(winners, labels, strict=True):
        left = canvas.line(left, 62, _crowned(seat, ground), gap=_GAP)
        left = canvas.line(left, 84, label, gap=_GAP)
    title = tr("Winner!") if len(winners) == 1 else tr("Shared win!")
    canvas.centre(pieces.label(title, 46, theme.GOLD, ground, _ROOM), middle, 148)


@cached
def _crowned(seat: int, ground: str) -> Sprite:
    sketch = Sketch(_CROWNED, 108)
    sketch.drawing(_CROWNED // 2, 76, markers.marker_drawing(seat), 60)
    sketch.drawing(_CROWNED // 2, 23, "crown", 46)
    return sketch.sprite(ground)


@cached
def _confetti(seed: int, ground: str) -> Sprite:
    scatter = random.Random(seed)
    tints = theme.CONFETTI
    sketch = Sketch(_CONFETTI_WIDTH, HEIGHT)
    for index in range(15):
        scrap = Sketch(8 + 10 * (index % 2), 8)
        scrap.rounded((0, 0, *scrap.image.size), 3, tints[index % len(tints)])
        x = 16 + index % 3 * 38 + int(scatter.random() * 24)
        y = 16 + index // 3 * 32 + int(scatter.random() * 20)
        sketch.overlay(x, y, scrap.tilted(scatter.random() * 180))
    return sketch.sprite(ground)
