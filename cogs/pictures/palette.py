"""The one palette of every picture.

Sprites are reduced to it once, so composing a picture is copying bytes and encoding it needs no
quantising.
"""

import itertools
import math
import threading
from functools import cache

from PIL import Image, ImageColor

from cogs.pictures import art, theme

_Rgb = tuple[int, ...]

_SIZE = 256
# Pillow looks colours up in cells four levels wide; a blend any nearer could steal a flat colour.
_MIN_DISTANCE = 14
_LETTERING = (
    (theme.CREAM, theme.FOREST),
    (theme.FOREST_TEXT, theme.FOREST_DEEP),
    (theme.GOLD, theme.FOREST),
    (theme.CREAM, theme.SPACE),
    (theme.GOLD, theme.SPACE),
    (theme.INK, theme.CREAM),
)
# Pillow fills a palette's look-up table lazily, with the GIL released.
_lookup_lock = threading.Lock()


def flat_colours() -> list[str]:
    """Every colour that must come out exactly."""
    named = {value for value in vars(theme).values() if str(value).startswith("#")}
    tints = {*theme.BIRD_GROUNDS.values(), *theme.SUIT_TINTS.values()}
    return sorted(named.union(tints, *(art.colours(name) for name in art.names())))


def reduce(image: Image.Image) -> Image.Image:
    """An RGB image in the shared palette."""
    with _lookup_lock:
        return image.quantize(palette=_reference(), dither=Image.Dither.NONE)


def blank(size: tuple[int, int], colour: str) -> Image.Image:
    image = Image.new("P", size, index(colour))
    image.putpalette(_palette())
    return image


@cache
def index(colour: str) -> int:
    return reduce(Image.new("RGB", (1, 1), colour)).tobytes()[0]


@cache
def _reference() -> Image.Image:
    image = Image.new("P", (1, 1))
    image.putpalette(_palette())
    return image


@cache
def _palette() -> bytes:
    entries: list[_Rgb] = [ImageColor.getrgb(colour) for colour in flat_colours()]
    for blend in _edge_colours():
        if len(entries) == _SIZE:
            break
        if all(math.dist(blend, entry) >= _MIN_DISTANCE for entry in entries):
            entries.append(blend)
    return bytes(itertools.chain.from_iterable(entries))


def _edge_colours() -> list[_Rgb]:
    """The blends that smooth edges need, the most visible first."""
    blends = [_mix(*pair, step / 6) for pair in _LETTERING for step in range(1, 6)]
    for tint in theme.SUIT_TINTS.values():
        blends += [_mix(tint, theme.SPACE, step / 4) for step in range(1, 4)]
    for ground in theme.BIRD_GROUNDS.values():
        blends += [_mix(ground, theme.FOREST, step / 3) for step in range(1, 3)]
    for species, ground in theme.BIRD_GROUNDS.items():
        blends += [_mix(ground, colour, 0.5) for colour in sorted(art.colours(f"birds/{species}"))]
    for other in (theme.INK, theme.CREAM, theme.FOREST):
        blends += [_mix(colour, other, 0.5) for colour in flat_colours()]
    return blends


def _mix(first: str, second: str, share: float) -> _Rgb:
    channels = zip(ImageColor.getrgb(first), ImageColor.getrgb(second), strict=True)
    return tuple(round(start + (end - start) * share) for start, end in channels)
