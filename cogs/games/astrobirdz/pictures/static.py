"""The pictures that never change: the lobby's banner, the chart of colours, and the emojis."""

import random

from cogs.games.astrobirdz.pictures import cards
from cogs.games.astrobirdz.suits import HOUSE_SUITS
from cogs.pictures import theme
from cogs.pictures.sketch import Sketch
from games.words import cached_by_language, tr


@cached_by_language(None)
def cover() -> bytes:
    sketch = Sketch(theme.WIDTH, 400, cards.GROUND)
    scatter = random.Random(4)
    for index in range(90):
        x, y = int(scatter.random() * theme.WIDTH), int(scatter.random() * 400)
        if x < 250 or y > 150:  # The stars keep clear of the title.
            sketch.disc(x, y, 1 + index % 2, cards.SPACE_TEXT)
    sketch.disc(110, 560, 250, cards.PANEL)
    for x, y, radius in ((48, 362, 20), (150, 378, 28), (232, 380, 12)):
        sketch.disc(x, y, radius, cards.GROUND)
    sketch.drawing(136, 166, "space/astrobird", 270)
    sketch.text(520, 62, "Astrobirdz", 80, theme.CREAM)
    sketch.text(520, 126, tr("Five tricks. One twist. Three minutes."), 25, theme.GOLD, 530)
    for place, (suit, number) in enumerate(zip(HOUSE_SUITS, (3, 6, 7, 9), strict=True)):
        offset = place - 1.5
        card = cards.face(suit, suit.tint, number, 114).tilted(-offset * 7)
        sketch.overlay(round(524 + offset * 126), round(260 + offset**2 * 8), card)
    return sketch.compact_png()


@cached_by_language(None)
def deck_chart() -> bytes:
    sketch = Sketch(theme.WIDTH, 340, cards.GROUND)
    symbols = (tr("comet"), tr("saucer"), tr("planet"), tr("star"))
    for place, (suit, number) in enumerate(zip(HOUSE_SUITS, (1, 4, 6, 9), strict=True)):
        x = 109 + place * 194
        sketch.overlay(x, 132, cards.face(suit, suit.tint, number, 168).image)
        sketch.text(x, 270, symbols[place], 24, cards.SPACE_TEXT, 184)
    sketch.rounded((0, 298, theme.WIDTH, 42), 0, cards.PANEL)
    sketch.text(
        theme.WIDTH // 2, 319, tr("The house deck: 1 to 9 in each colour"), 24, theme.CREAM, 780
    )
    return sketch.compact_png()


@cached_by_language(None)
def emojis() -> dict[str, bytes]:
    pictures = {}
    for suit in HOUSE_SUITS:
        sketch = Sketch(128, 128)
        sketch.rounded((0, 0, 128, 128), 28, cards.tint_of(suit))
        cards.draw_symbol(sketch, 64, 64, suit, 104, cards.tint_of(suit), theme.INK)
        pictures[suit.tint] = sketch.png()
    return pictures
