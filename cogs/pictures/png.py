"""A PNG encoder for pixels in a palette. It uses ISA-L, which is much faster than Pillow.

A picture may be compressed in horizontal bands. No band refers back to the one above it, so a
compressed band can be cached and used again in another picture, at any height.
"""

import struct
from collections.abc import Sequence

from isal import isal_zlib

from cogs.pictures.palette import Pixels

Band = tuple[int, int, bytes]  # A band is its height, Adler-32 checksum and DEFLATE blocks.

_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_EIGHT_BIT_PALETTE = (8, 3, 0, 0, 0)
_ZLIB_HEADER, _FINAL_BLOCK = b"\x78\x01", b"\x03\x00"
_ADLER_MODULUS = 65521


def compress(lines: Pixels) -> Band:
    """Each line is a 0, which to PNG means "unfiltered", and then a row of the picture."""
    compressor = isal_zlib.compressobj(1, wbits=-15)
    # The join makes a copy. ISA-L returns shrunk buffers, which fragment the heap if cached.
    blocks = b"".join((compressor.compress(lines.data), compressor.flush(isal_zlib.Z_SYNC_FLUSH)))
    return len(lines), isal_zlib.adler32(lines.data), blocks


def join(bands: Sequence[Band], width: int, palette: bytes) -> bytes:
    """The PNG file that shows these bands from top to bottom."""
    height, low, high = 0, 1, 0
    for lines, checksum, _ in bands:  # The checksums are combined as in zlib's adler32_combine.
        height += lines
        high = (high + (checksum >> 16) + lines * (1 + width) * (low - 1)) % _ADLER_MODULUS
        low = (low + (checksum & 0xFFFF) - 1) % _ADLER_MODULUS
    blocks = (band[2] for band in bands)
    stream = b"".join((_ZLIB_HEADER, *blocks, _FINAL_BLOCK, struct.pack("!HH", high, low)))
    header = struct.pack("!II5B", width, height, *_EIGHT_BIT_PALETTE)
    parts = [_SIGNATURE]
    for kind, content in (b"IHDR", header), (b"PLTE", palette), (b"IDAT", stream), (b"IEND", b""):
        crc = isal_zlib.crc32(content, isal_zlib.crc32(kind))
        parts += struct.pack("!I", len(content)), kind, content, struct.pack("!I", crc)
    return b"".join(parts)
