"""Players' names in pictures: never shrunk, so cut short where they must be."""

import re
import unicodedata
from functools import lru_cache

from cogs.pictures import lettering, theme
from cogs.pictures.sketch import Sketch
from cogs.pictures.sprites import Sprite, SpriteStore

SIZE = 33  # 11 px where a phone shows the picture 270 px wide
# Names come and go with tables, so they must not push the cards out of the main store.
_STORE = SpriteStore(1_500_000)


@lru_cache(maxsize=1024)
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


@lru_cache(maxsize=1024)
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


@_STORE.cached
def label(name: str, room: int, ground: str, size: int = SIZE) -> Sprite:
    text = shortened(drawable(name), room, size)
    sketch = Sketch(lettering.width(text, size), round(size * 0.6) * 2)
    sketch.text(sketch.image.width // 2, sketch.image.height // 2, text, size, theme.CREAM)
    return sketch.sprite(ground)
