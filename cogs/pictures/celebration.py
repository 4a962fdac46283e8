"""The head of a closing picture: confetti, and the winners' markers under crowns."""

import random

from cogs.pictures import markers, pieces, theme
from cogs.pictures.canvas import Canvas
from cogs.pictures.sketch import Sketch
from cogs.pictures.sprites import Sprite, cached
from games.words import tr

HEIGHT = 200
_CONFETTI_WIDTH = 130


def celebrate(canvas: Canvas, winners: tuple[int, ...], ground: str) -> None:
    middle = theme.WIDTH // 2
    if not winners:
        canvas.centre(pieces.label(tr("Game over"), 60, theme.CREAM, ground), middle, HEIGHT // 2)
        return
    canvas.paste(_confetti(1, ground), 0, 0)
    canvas.paste(_confetti(2, ground), theme.WIDTH - _CONFETTI_WIDTH, 0)
    canvas.centred_line(middle, 74, *(_crowned(seat, ground) for seat in winners))
    title = tr("Winner!") if len(winners) == 1 else tr("Shared win!")
    canvas.centre(pieces.label(title, 48, theme.GOLD, ground), middle, 168)


@cached
def _crowned(seat: int, ground: str) -> Sprite:
    sketch = Sketch(80, 124)
    sketch.drawing(40, 88, markers.marker_drawing(seat), 70)
    sketch.drawing(40, 26, "crown", 52)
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
        y = 16 + index // 3 * 36 + int(scatter.random() * 24)
        sketch.overlay(x, y, scrap.tilted(scatter.random() * 180))
    return sketch.sprite(ground)
