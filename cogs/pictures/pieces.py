"""Small sprites that every game uses."""

from cogs.pictures import lettering, theme
from cogs.pictures.sketch import Sketch
from cogs.pictures.sprites import Sprite, cached

BORDER = 4


@cached
def label(text: str, size: int, colour: str, ground: str, room: int = theme.WIDTH) -> Sprite:
    """The text shrinks until it is no wider than `room`."""
    return uncached_label(text, lettering.fitting_size(text, size, room), colour, ground)


def uncached_label(text: str, size: int, colour: str, ground: str) -> Sprite:
    sketch = Sketch(lettering.width(text, size), lettering.line_height(size))
    sketch.text(sketch.image.width // 2, sketch.image.height // 2, text, size, colour)
    return sketch.sprite(ground)


@cached
def badge(
    text: str, size: int, colour: str, fill: str, ground: str, room: int = theme.WIDTH
) -> Sprite:
    """A badge is text on a pill, or on a disc if the text is a single character."""
    height = round(size * 0.65) * 2
    size = lettering.fitting_size(text, size, room - size // 2)
    width = height if len(text) == 1 else lettering.width(text, size) + size // 2
    sketch = Sketch(width, height)
    sketch.rounded((0, 0, width, height), height // 2, fill)
    sketch.text(width // 2, height // 2, text, size, colour)
    return sketch.cutout(ground)


@cached
def pips(filled: int, total: int, diameter: int, colour: str, empty: str, ground: str) -> Sprite:
    """Pips are dots in a line. The empty ones are smaller, so that they differ in greyscale."""
    pitch = diameter + 3
    radius = diameter // 2
    sketch = Sketch(total * pitch - 3, diameter)
    for pip in range(total):
        if pip < filled:
            sketch.disc(pip * pitch + radius, radius, radius, colour)
        else:
            sketch.disc(pip * pitch + radius, radius, radius - 2, empty)
    return sketch.sprite(ground)


@cached
def corner(
    radius: int, right: bool, bottom: bool, colour: str, ground: str, framed: bool
) -> Sprite:
    x, y = 0 if right else radius, 0 if bottom else radius
    sketch = Sketch(radius, radius)
    if framed:
        sketch.disc(x, y, radius, theme.GOLD)
    sketch.disc(x, y, radius - BORDER * framed, colour)
    return sketch.sprite(ground)
