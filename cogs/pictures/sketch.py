"""Antialiased drawing in full colour. It is slow, so it makes only sprites and rare pictures."""

import io
from collections.abc import Mapping, Sequence

import numpy as np
from PIL import Image, ImageDraw

from cogs.pictures import art, lettering
from cogs.pictures.palette import current_palette
from cogs.pictures.sprites import Sprite

Box = tuple[int, int, int, int]  # A box is its left, top, width and height.
Point = tuple[float, float]


class Sketch:
    """A sketch is clear unless given a ground. Text and drawings are placed by their centres."""

    def __init__(self, width: int, height: int, ground: str | None = None) -> None:
        self.image = Image.new("RGBA", (width, height), ground or 0)

    def rounded(self, box: Box, radius: int, colour: str) -> None:
        left, top, width, height = box
        scale = 4  # Pillow does not antialias shapes, so they are drawn large and then reduced.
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
        draw, radius = ImageDraw.Draw(mask), (width * scale - 1) / 2
        draw.line(scaled, fill=255, width=width * scale)
        for x, y in scaled:  # Discs round the joins, where Pillow's own joins leave cracks.
            draw.ellipse((x - radius, y - radius, x + radius, y + radius), fill=255)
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
        """Return the image rotated anticlockwise."""
        # Without a clear margin the image's own edges would come out jagged.
        padded = self.image.crop((-2, -2, self.image.width + 2, self.image.height + 2))
        return padded.rotate(degrees, Image.Resampling.BICUBIC, expand=True)

    def sprite(self, ground: str) -> Sprite:
        """Make an opaque sprite on this background colour. It is the fastest kind to paste."""
        flat = Image.new("RGB", self.image.size, ground)
        flat.paste(self.image, mask=self.image)
        return Sprite(current_palette().quantise(flat))

    def cutout(self, ground: str) -> Sprite:
        """Make a sprite with a mask, so that pasting it leaves its surroundings showing."""
        return Sprite(self.sprite(ground).pixels, np.asarray(self.image.getchannel("A")) >= 48)

    def png(self) -> bytes:
        output = io.BytesIO()
        self.image.save(output, "PNG")
        return output.getvalue()

    def compact_png(self) -> bytes:
        """Encode an opaque sketch with a palette of its own, in a third of the bytes."""
        output = io.BytesIO()
        reduced = self.image.convert("RGB").quantize(dither=Image.Dither.NONE)
        reduced.save(output, "PNG")
        return output.getvalue()

    def _tint(self, mask: Image.Image, left: int, top: int, colour: str) -> None:
        layer = Image.new("RGBA", mask.size, colour)
        layer.putalpha(mask)
        self.image.alpha_composite(layer, (left, top))
