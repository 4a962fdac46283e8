"""The pictures that never change: the lobby's banner, the chart of species, and the emojis."""

from functools import cache

from cogs.cubirds.pictures import cards
from cogs.pictures import theme
from cogs.pictures.sketch import Sketch
from games.cubirds.species import BIRDS, IDS, SPECIES

# Left to right, with the showiest birds in the middle.
_FAN = ("warbler", "magpie", "duck", "parrot", "toucan", "flamingo", "owl", "robin")


@cache
def cover() -> bytes:
    sketch = Sketch(theme.WIDTH, 400, cards.GROUND)
    middle = theme.WIDTH // 2
    sketch.rounded((-200, 290, 1200, 110), 0, theme.FOREST_DEEP)
    sketch.text(middle, 62, "CuBirds", 80, theme.CREAM)
    sketch.text(middle, 126, "Surround birds. Gather flocks. 2 to 5 players.", 26, theme.GOLD)
    for place, species in enumerate(_FAN):
        offset = place - (len(_FAN) - 1) / 2
        card = cards.face(IDS.index(species), 116, 156).tilted(-offset * 4)
        sketch.overlay(round(middle + offset * 92), round(254 + offset**2 * 3.6), card)
    return sketch.png()


@cache
def species_chart() -> bytes:
    sketch = Sketch(theme.WIDTH, 600, cards.GROUND)
    for bird in BIRDS:
        x, y = 109 + bird % 4 * 194, 130 + bird // 4 * 272
        sketch.overlay(x, y, cards.face(bird, 170, 232, named=True).image)
        sketch.text(x, y + 134, f"{SPECIES[bird].cards} cards", 22, theme.FOREST_TEXT)
    sketch.rounded((0, 558, theme.WIDTH, 42), 0, theme.FOREST_DEEP)
    key = "Small flock: keep 1 bird  /  Big flock: keep 2"
    sketch.text(theme.WIDTH // 2, 579, key, 24, theme.CREAM)
    return sketch.png()


def emojis() -> dict[str, bytes]:
    """Each bird keeps its card's colour behind it: dark feathers vanish on a dark theme."""
    pictures = {}
    for bird in BIRDS:
        sketch = Sketch(128, 128)
        sketch.rounded((0, 0, 128, 128), 28, cards.colour_of(bird))
        sketch.drawing(64, 64, cards.drawing_of(bird), 116)
        pictures[IDS[bird]] = sketch.png()
    return pictures
