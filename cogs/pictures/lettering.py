"""Measure and rasterise text in the pictures' one typeface."""

import threading
from functools import lru_cache
from importlib.resources import files

from PIL import Image, ImageDraw, ImageFont

_SMALL_CUT, _TIGHT_CUT = 14, 22  # These are optical sizes. The tight one fits more of a name.
_TIGHT_FROM = 33
_WEIGHT = 720
# A FreeType face may be used by one thread at a time.
_face_lock = threading.Lock()


def mask(text: str, size: int) -> Image.Image:
    """Render the text as an alpha mask, with its capitals centred vertically."""
    image = Image.new("L", (max(1, width(text, size)), line_height(size)))
    baseline = round(image.height / 2 + size * 0.36)
    with _face_lock:
        ImageDraw.Draw(image).text((1, baseline), text, 255, _font(size), anchor="ls")
    return image


def line_height(size: int) -> int:
    return round(size * 0.6) * 2


def width(text: str, size: int) -> int:
    """The basic layout does not kern this font, so a text is as wide as its characters."""
    return round(sum(_advance(character, size) for character in text)) + 2


@lru_cache(maxsize=8192)
def _advance(character: str, size: int) -> float:
    with _face_lock:
        return _font(size).getlength(character)


@lru_cache(maxsize=2048)
def has(character: str) -> bool:
    """Whether the font has this character. It draws all those that it lacks as the same box."""
    return mask(character, 16) != mask("\U0010ffff", 16)


@lru_cache(maxsize=1024)
def fitting_size(text: str, largest: int, room: int) -> int:
    """The largest font size at which the text is at most `room` pixels wide."""
    return next((size for size in range(largest, 8, -1) if width(text, size) <= room), 8)


def wrap(text: str, size: int, room: int) -> list[str]:
    lines: list[str] = []
    for word in text.split():
        if lines and width(f"{lines[-1]} {word}", size) <= room:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return lines


@lru_cache(maxsize=6)  # Each size maps the whole font file into memory.
def _font(size: int) -> ImageFont.FreeTypeFont:
    # The basic layout is there on every machine, so the pixels do not depend on libraqm.
    path = str(files("fontpkg_inter") / "files" / "Inter[opsz,wght].ttf")
    font = ImageFont.truetype(path, size, layout_engine=ImageFont.Layout.BASIC)
    font.set_variation_by_axes([_SMALL_CUT if size < _TIGHT_FROM else _TIGHT_CUT, _WEIGHT])
    return font
