"""Smooth, full-colour drawing: slow, so it makes sprites and the pictures that never change."""

import io
from collections.abc import Mapping, Sequence

import numpy as np
from PIL import Image, ImageDraw

from cogs.pictures import art, lettering
from cogs.pictures.art import Point
from cogs.pictures.palette import current_palette
from cogs.pictures.sprites import Sprite

Box = tuple[int, int, int, int]  # left, top, width, height


class Sketch:
    """A sheet, clear unless given a ground. Text and drawings are placed by their centres."""

    def __init__(self, width: int, height: int, ground: str | None = None) -> None:
        self.image = Image.new("RGBA", (width, height), ground or 0)

    def rounded(self, box: Box, radius: int, colour: str) -> None:
        left, top, width, height = box
        scale = art.OVERSAMPLING
        mask = Image.new("L", (width * scale, height * scale))
        corners = (0, 0, mask.width - 1, mask.height - 1)
        ImageDraw.Draw(mask).rounded_rectangle(corners, radius * scale, 255)
        self._tint(mask.reduce(scale), left, top, colour)

    def disc(self, x: int, y: int, radius: int, colour: str) -> None:
        self.rounded((x - radius, y - radius, 2 * radius, 2 * radius), radius, colour)

    def polyline(self, points: Sequence[Point], width: int, colour: str) -> None:
        scale = 3
        mask = Image.new("L", (self.image.width * scale, self.image.height * scale))
        scaled = [(x * scale, y * scale) for x, y in points]
        art.stroke(ImageDraw.Draw(mask), scaled, "white", width * scale)
        self._tint(mask.reduce(scale), 0, 0, colour)

    def text(self, x: int, y: int, text: str, size: int, colour: str, room: int = 0) -> None:
        """Given a `room`, the text shrinks until it is no wider."""
        mask = lettering.mask(text, lettering.fitting_size(text, size, room) if room else size)
        self._tint(mask, x - mask.width // 2, y - mask.height // 2, colour)

    def drawing(
        self, x: int, y: int, name: str, size: int, recolour: Mapping[str, str] | None = None
    ) -> None:
        self.overlay(x, y, art.rasterise(name, size, recolour))

    def overlay(self, x: int, y: int, image: Image.Image) -> None:
        self.image.alpha_composite(image, (x - image.width // 2, y - image.height // 2))

    def tilted(self, degrees: float) -> Image.Image:
        """The sheet turned anticlockwise."""
        # Without a clear margin the sheet's own edges would come out jagged.
        padded = self.image.crop((-2, -2, self.image.width + 2, self.image.height + 2))
        return padded.rotate(degrees, Image.Resampling.BICUBIC, expand=True)

    def sprite(self, ground: str) -> Sprite:
        """A rectangle that brings its ground with it: the fastest kind to paste."""
        flat = Image.new("RGB", self.image.size, ground)
        flat.paste(self.image, mask=self.image)
        return Sprite(current_palette().reduce(flat))

    def cutout(self, ground: str) -> Sprite:
        """A sprite that leaves what is around it showing."""
        return Sprite(self.sprite(ground).pixels, np.asarray(self.image.getchannel("A")) >= 48)

    def png(self) -> bytes:
        output = io.BytesIO()
        self.image.save(output, "PNG")
        return output.getvalue()

    def compact_png(self) -> bytes:
        """An opaque sheet in a palette of its own, at a third of the size."""
        output = io.BytesIO()
        reduced = self.image.convert("RGB").quantize(dither=Image.Dither.NONE)
        reduced.save(output, "PNG")
        return output.getvalue()

    def _tint(self, mask: Image.Image, left: int, top: int, colour: str) -> None:
        layer = Image.new("RGBA", mask.size, colour)
        layer.putalpha(mask)
        self.image.alpha_composite(layer, (left, top))
