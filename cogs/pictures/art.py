"""Read the SVG drawings in data/art and rasterise them at any size."""

import io
import re
from collections.abc import Iterator, Mapping
from functools import cache
from importlib.resources import files
from importlib.resources.abc import Traversable

import resvg_py
from PIL import Image

_COLOUR = re.compile(r'(?<=")#[0-9a-f]{6}(?=")')


def names() -> list[str]:
    """The names of all the drawings, such as `birds/owl`."""
    return sorted(_names_under(files("data") / "art", ""))


def colours(name: str) -> set[str]:
    return set(_COLOUR.findall(_source(name)))


def rasterise(name: str, size: int, recolour: Mapping[str, str] | None = None) -> Image.Image:
    """Render the drawing as an RGBA square. `recolour` maps its colours to others."""
    swaps = recolour or {}
    source = _COLOUR.sub(lambda colour: swaps.get(colour[0], colour[0]), _source(name))
    png = resvg_py.svg_to_bytes(source, width=size, height=size, skip_system_fonts=True)
    return Image.open(io.BytesIO(png)).convert("RGBA")


def _names_under(folder: Traversable, prefix: str) -> Iterator[str]:
    for entry in folder.iterdir():
        if entry.is_dir():
            yield from _names_under(entry, f"{prefix}{entry.name}/")
        elif entry.name.endswith(".svg"):
            yield prefix + entry.name.removesuffix(".svg")


@cache
def _source(name: str) -> str:
    return files("data").joinpath(f"art/{name}.svg").read_text("utf-8")
