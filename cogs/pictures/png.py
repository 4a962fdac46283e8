"""Pixels in a palette as PNG, through ISA-L, which takes a fraction of Pillow's time."""

import struct

from isal import isal_zlib

from cogs.pictures.palette import Pixels

_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_EIGHT_BIT_PALETTE = (8, 3, 0, 0, 0)


def _chunk(kind: bytes, content: bytes) -> bytes:
    check = isal_zlib.crc32(content, isal_zlib.crc32(kind))
    return b"".join((struct.pack("!I", len(content)), kind, content, struct.pack("!I", check)))


def encode(lines: Pixels, palette: bytes) -> bytes:
    """Each line is a 0, which to PNG means "unfiltered", and then a row of the picture."""
    height, length = lines.shape
    return b"".join(
        (
            _SIGNATURE,
            _chunk(b"IHDR", struct.pack("!II5B", length - 1, height, *_EIGHT_BIT_PALETTE)),
            _chunk(b"PLTE", palette),
            _chunk(b"IDAT", isal_zlib.compress(lines.data, 1)),
            _chunk(b"IEND", b""),
        )
    )
