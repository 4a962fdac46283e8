"""Read the SVG drawings in data/art and rasterise them at any size."""

import io
import re
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from pathlib import Path

import resvg_py
from PIL import Image

_FOLDER = Path(str(files("data") / "art"))
_COLOUR = re.compile(r'(?<=")#[0-9a-f]{6}(?=")')


def names() -> list[str]:
    """Return the names of all the drawings, such as `birds/owl`."""
    return sorted(
        file.relative_to(_FOLDER).with_suffix("").as_posix() for file in _FOLDER.rglob("*.svg")
    )


def colours(name: str) -> set[str]:
    return set(_COLOUR.findall(_source(name)))


def rasterise(name: str, size: int, recolour: Mapping[str, str] | None = None) -> Image.Image:
    """Render the drawing as an RGBA square. `recolour` maps its colours to others."""
    swaps = recolour or {}
    source = _COLOUR.sub(lambda colour: swaps.get(colour[0], colour[0]), _source(name))
    png = resvg_py.svg_to_bytes(source, width=size, height=size, skip_system_fonts=True)
    return Image.open(io.BytesIO(png)).convert("RGBA")


@cache
def _source(name: str) -> str:
    return (_FOLDER / f"{name}.svg").read_text("utf-8")
