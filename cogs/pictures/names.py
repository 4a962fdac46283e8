"""Players' names in pictures: never shrunk, so cut short where they must be."""

import re
import unicodedata
from functools import lru_cache

import numpy as np
from isal import isal_zlib

from cogs.pictures import lettering, theme
from cogs.pictures.palette import Palette, current_palette
from cogs.pictures.sketch import Sketch
from cogs.pictures.sprites import Sprite

SIZE = 33  # 11 px where a phone shows the picture 270 px wide
_KEPT = 5000  # the names at a thousand full tables, at about 2 kB each


@lru_cache(maxsize=_KEPT)
def drawable(name: str) -> str:
    """The name without ornaments that the font lacks, or nothing if it lacks a letter or digit."""
    kept = []
    for character in unicodedata.normalize("NFKC", name):
        kind = unicodedata.category(character)[0]
        if kind not in "MC" and lettering.has(character):
            kept.append(character)
        elif kind in "LN":
            return ""
    return " ".join("".join(kept).split())


@lru_cache(maxsize=_KEPT)
def shortened(text: str, room: int, size: int = SIZE) -> str:
    """The text within `room`. A closing number stays, as it may be all that tells two apart."""
    if lettering.width(text, size) <= room:
        return text
    number = found[0] if (found := re.search(r" ?\d{1,2}$", text)) else ""
    stem = text.removesuffix(number)
    cuts = (f"{stem[:length].rstrip()}…{number.strip()}" for length in range(len(stem) - 1, 0, -1))
    return next((cut for cut in cuts if lettering.width(cut, size) <= room), "")


def width(name: str) -> int:
    return lettering.width(drawable(name), SIZE)


def label(name: str, room: int, ground: str, size: int = SIZE) -> Sprite:
    height, packed = _packed(shortened(drawable(name), room, size), size, ground, current_palette())
    return Sprite(np.frombuffer(isal_zlib.decompress(packed), np.uint8).reshape(height, -1))


@lru_cache(maxsize=_KEPT)
def _packed(text: str, size: int, ground: str, _: Palette) -> tuple[int, bytes]:
    """Compressed, and apart from the other sprites, so that a crowd's names all fit."""
    sketch = Sketch(lettering.width(text, size), round(size * 0.6) * 2)
    sketch.text(sketch.image.width // 2, sketch.image.height // 2, text, size, theme.CREAM)
    return sketch.image.height, isal_zlib.compress(sketch.sprite(ground).pixels.tobytes())
