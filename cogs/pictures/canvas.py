"""Fast drawing: paste sprites in one palette, and encode the result."""

from collections.abc import Sequence

import numpy as np

from cogs.pictures import pieces, png, theme
from cogs.pictures.palette import Pixels, current_palette
from cogs.pictures.sketch import Box
from cogs.pictures.sprites import Sprite


class Canvas:
    def __init__(self, height: int, ground: str) -> None:
        self._palette = current_palette()
        # Each line begins with PNG's filter byte, so that the encoder needs no copy of the array.
        self._lines = np.full((height, 1 + theme.WIDTH), self._palette.index(ground), np.uint8)
        self._lines[:, 0] = 0
        self.pixels = self._lines[:, 1:]

    def paste(self, sprite: Sprite, left: int, top: int) -> None:
        pixels, mask = sprite.pixels, sprite.mask
        place = self.pixels[top : top + sprite.height, left : left + sprite.width]
        if left < 0 or top < 0 or place.shape != pixels.shape:  # An overhang is cut off.
            place = self._within(left, top, sprite.width, sprite.height)
            y, x = max(0, -top), max(0, -left)
            part = np.s_[y : y + place.shape[0], x : x + place.shape[1]]
            pixels, mask = pixels[part], None if mask is None else mask[part]
        if mask is None:
            place[:] = pixels
        else:
            np.copyto(place, pixels, where=mask)

    def _within(self, left: int, top: int, width: int, height: int) -> Pixels:
        right, bottom = left + width, top + height
        if left < 0 or top < 0:  # NumPy would count a negative index from the far edge.
            left, top, right, bottom = (max(0, edge) for edge in (left, top, right, bottom))
        return self.pixels[top:bottom, left:right]

    def centre(self, sprite: Sprite, x: int, y: int) -> None:
        self.paste(sprite, x - sprite.width // 2, y - sprite.height // 2)

    def line(self, left: int, y: int, *sprites: Sprite, gap: int = 8) -> int:
        """Paste sprites side by side, centred on `y`, and return the left edge for the next."""
        for sprite in sprites:
            self.paste(sprite, left, y - sprite.height // 2)
            left += sprite.width + gap
        return left

    def centred_line(self, x: int, y: int, *sprites: Sprite, gap: int = 8) -> None:
        width = sum(sprite.width + gap for sprite in sprites) - gap
        self.line(x - width // 2, y, *sprites, gap=gap)

    def fill(self, box: Box, colour: str) -> None:
        self._within(*box)[:] = self._palette.index(colour)

    def panel(self, box: Box, radius: int, colour: str, ground: str) -> None:
        """Draw a rounded rectangle."""
        self.fill(box, colour)
        self._round_off(box, radius, colour, ground, framed=False)

    def frame(self, box: Box, radius: int, inside: str, ground: str) -> None:
        """Draw a rounded rectangle with a gold border, which highlights what is inside it."""
        left, top, width, height = box
        self.fill(box, theme.GOLD)
        edge = pieces.BORDER
        self.fill((left + edge, top + edge, width - 2 * edge, height - 2 * edge), inside)
        self._round_off(box, radius, inside, ground, framed=True)

    def _round_off(self, box: Box, radius: int, colour: str, ground: str, framed: bool) -> None:
        left, top, width, height = box
        for right, x in ((False, left), (True, left + width - radius)):
            for bottom, y in ((False, top), (True, top + height - radius)):
                self.paste(pieces.corner(radius, right, bottom, colour, ground, framed), x, y)

    def band(self) -> png.Band:
        return png.compress(self._lines)

    def png(self) -> bytes:
        return join_bands([self.band()])


def join_bands(bands: Sequence[png.Band]) -> bytes:
    """The PNG file that shows these bands from top to bottom, in the current palette."""
    return png.join(bands, theme.WIDTH, current_palette().entries)
