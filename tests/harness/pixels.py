"""Comparing pictures. ISA-L now and then packs the same pixels into other bytes."""

import io
from hashlib import blake2b

from PIL import Image


def pixels(png):
    image = Image.open(io.BytesIO(png))
    return image.size, blake2b(bytes(image.getpalette() or ()) + image.tobytes()).hexdigest()
