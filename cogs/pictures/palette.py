"""Palettes of 256 colours: each game brings one, and the charts have theirs.

Sprites are reduced to a palette once, so composing a picture is copying bytes and encoding it
needs no quantising. A function that draws on a Canvas names its palette with `@in_palette`.
"""

import itertools
import math
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageColor

from cogs.pictures import art, theme

Rgb = tuple[int, ...]
Pixels = NDArray[np.uint8]  # Each value is an index into a palette.

_SIZE = 256
# Pillow looks colours up in cells four levels wide; a blend any nearer could steal a flat colour.
_MIN_DISTANCE = 14
_SHARED_COLOURS = (theme.INK, theme.WHITE, theme.CREAM, theme.GOLD, *theme.CONFETTI)
_SHARED_ART = ("crown", "markers/")
# Pillow fills a palette's look-up table lazily, with the GIL released.
_lookup_lock = threading.Lock()


class Palette:
    """A palette holds the shared colours, `colours`, and those drawn under `art_folder`, exactly.

    The rest is blends for smooth edges: first those of `edges`, then each flat colour with the
    first of `colours`, which is the ground.
    """

    def __init__(
        self,
        colours: Iterable[str],
        art_folder: str | None = None,
        edges: Callable[[], Iterable[Rgb]] = tuple,
    ) -> None:
        self._colours = tuple(colours)
        self._art = (*_SHARED_ART, f"{art_folder}/") if art_folder else _SHARED_ART
        self._edges = edges
        self._indices: dict[str, int] = {}

    def flat_colours(self) -> list[str]:
        drawn = (art.colours(name) for name in art.names() if name.startswith(self._art))
        return sorted({*_SHARED_COLOURS, *self._colours}.union(*drawn))

    def quantise(self, image: Image.Image) -> Pixels:
        """Map an RGB image to the nearest colours in this palette."""
        with _lookup_lock:
            return np.asarray(image.quantize(palette=self._reference, dither=Image.Dither.NONE))

    def index(self, colour: str) -> int:
        if colour not in self._indices:
            self._indices[colour] = self.quantise(Image.new("RGB", (1, 1), colour)).item()
        return self._indices[colour]

    @cached_property
    def _reference(self) -> Image.Image:
        image = Image.new("P", (1, 1))
        image.putpalette(self.entries)
        return image

    @cached_property
    def entries(self) -> bytes:
        flat = self.flat_colours()
        entries: list[Rgb] = [ImageColor.getrgb(colour) for colour in flat]
        wanted = [*blends(theme.INK, theme.CREAM, 5), *self._edges()]
        for other in (*self._colours[:1], theme.INK, theme.CREAM):
            wanted += [blend for colour in flat for blend in blends(colour, other, 1)]
        for blend in wanted:
            if len(entries) < _SIZE and all(math.dist(blend, e) >= _MIN_DISTANCE for e in entries):
                entries.append(blend)
        return bytes(itertools.chain.from_iterable(entries))


def blends(first: str, second: str, count: int) -> list[Rgb]:
    """Return `count` evenly spaced colours between the two."""
    channels = list(zip(ImageColor.getrgb(first), ImageColor.getrgb(second), strict=True))
    return [
        tuple(round(start + (end - start) * step / (count + 1)) for start, end in channels)
        for step in range(1, count + 1)
    ]


SHARED = Palette(())
_current = ContextVar("palette", default=SHARED)
current_palette = _current.get


@contextmanager
def in_palette(palette: Palette) -> Iterator[None]:
    before = _current.set(palette)
    try:
        yield
    finally:
        _current.reset(before)
