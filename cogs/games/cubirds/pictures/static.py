"""The pictures that never change: the lobby's banner, the chart of species, and the emojis."""

from PIL import ImageOps

from cogs.games.cubirds.pictures import cards
from cogs.pictures import art, theme
from cogs.pictures.sketch import Sketch
from games.cubirds.species import BIRDS, IDS, SPECIES
from games.words import cached_by_language, tr, tr_plural

_POSTER = (("flamingo", "toucan", "owl", "parrot"), ("robin", "duck", "warbler", "magpie"))


@cached_by_language(None)
def cover() -> bytes:
    """The banner shows the eight birds, all facing in toward the title."""
    width, height, band = theme.WIDTH // 4, 170, 120
    sketch = Sketch(theme.WIDTH, 2 * height + band, cards.GROUND)
    for top, line in zip((0, height + band), _POSTER, strict=True):
        for column, species in enumerate(line):
            bird = IDS.index(species)
            sketch.rounded((column * width, top, width, height), 0, cards.colour_of(bird))
            drawing = art.rasterise(cards.drawing_of(bird), height - 16)
            if column >= 2:
                drawing = ImageOps.mirror(drawing)
            sketch.overlay(column * width + width // 2, top + height // 2, drawing)
    middle = height + band // 2
    sketch.text(200, middle, "CuBirds", 82, theme.CREAM)
    sketch.text(596, middle - 20, tr("Surround birds."), 32, theme.GOLD, 390)
    sketch.text(596, middle + 20, tr("Fly your flocks home."), 32, theme.GOLD, 390)
    return sketch.compact_png()


@cached_by_language(None)
def species_chart() -> bytes:
    sketch = Sketch(theme.WIDTH, 600, cards.GROUND)
    for bird in BIRDS:
        x, y = 109 + bird % 4 * 194, 130 + bird // 4 * 272
        sketch.overlay(x, y, cards.face(bird, 170, 232, named=True).image)
        sketch.text(
            x,
            y + 134,
            tr_plural("{count} card", "{count} cards", SPECIES[bird].cards),
            22,
            cards.FOREST_TEXT,
        )
    sketch.rounded((0, 558, theme.WIDTH, 42), 0, cards.FOREST_DEEP)
    sketch.rounded((24, 565, 368, 28), 8, theme.CREAM)
    sketch.text(208, 579, tr("Small flock: keep 1 bird"), 22, theme.INK, 356)
    sketch.rounded((412, 565, 364, 28), 8, theme.GOLD)
    sketch.text(594, 579, tr("Big flock: keep 2 birds"), 22, theme.INK, 352)
    return sketch.compact_png()


@cached_by_language(None)
def emojis() -> dict[str, bytes]:
    """Each bird keeps its card's colour behind it: dark feathers vanish on a dark theme."""
    pictures = {}
    for bird in BIRDS:
        sketch = Sketch(128, 128)
        sketch.rounded((0, 0, 128, 128), 28, cards.colour_of(bird))
        sketch.drawing(64, 64, cards.drawing_of(bird), 116)
        pictures[IDS[bird]] = sketch.png()
    return pictures
