"""Players' names in pictures. A name that does not fit is cut short, and never shrunk."""

import re
import unicodedata
from functools import lru_cache

import numpy as np
from isal import isal_zlib

from cogs.pictures import lettering, pieces, theme
from cogs.pictures.palette import Palette, current_palette
from cogs.pictures.sprites import Sprite

SIZE = 33  # This is 11 px on a phone that shows the picture 270 px wide.
_KEPT = 5000  # A thousand full tables have this many names, which take about 2 kB each.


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
    """Cut the text to fit `room`. A final number or username stays, as it tells names apart."""
    if lettering.width(text, size) <= room:
        return text
    found = re.search(r"( \([\w.]+\))? ?\d{0,2}$", text)
    whole, number = (found[0], found[0].removeprefix(found[1] or "")) if found else ("", "")
    cuts = (
        f"{text[:length].rstrip()}…{end.strip()}"
        for end in (whole, number)
        for length in range(len(text) - len(end) - 1, 0, -1)
    )
    return next((cut for cut in cuts if lettering.width(cut, size) <= room), "")


def width(name: str) -> int:
    return lettering.width(drawable(name), SIZE)


def label(name: str, room: int, ground: str, size: int = SIZE) -> Sprite:
    height, packed = _packed(shortened(drawable(name), room, size), size, ground, current_palette())
    return Sprite(np.frombuffer(isal_zlib.decompress(packed), np.uint8).reshape(height, -1))


@lru_cache(maxsize=_KEPT)
def _packed(text: str, size: int, ground: str, _: Palette) -> tuple[int, bytes]:
    """Names are cached compressed, and outside the sprite store, which they would overflow."""
    sprite = pieces.uncached_label(text, size, theme.CREAM, ground)
    return sprite.height, isal_zlib.compress(sprite.pixels.tobytes())
