"""Read the SVG drawings in data/art and rasterise them at any size."""

from collections.abc import Iterator, Mapping
from functools import cache
from importlib.resources import files
from importlib.resources.abc import Traversable
from typing import NamedTuple
from xml.etree import ElementTree

from PIL import Image, ImageDraw

from cogs.pictures.paths import Point, flatten

OVERSAMPLING = 4
_VIEW_BOX = 100
_SVG = "{http://www.w3.org/2000/svg}"


class _Shape(NamedTuple):
    lines: list[list[Point]]
    colour: str
    stroke_width: float  # 0 for a filled shape


class _Layer(NamedTuple):
    shapes: list[_Shape]
    clip: _Shape | None


def names() -> list[str]:
    """Every drawing, as `birds/owl`."""
    return sorted(_names_under(files("data") / "art", ""))


def colours(name: str) -> set[str]:
    return {shape.colour for layer in _layers(name) for shape in layer.shapes}


def rasterise(name: str, size: int, recolour: Mapping[str, str] | None = None) -> Image.Image:
    """A smooth RGBA square. `recolour` swaps colours of the source for others."""
    side = size * OVERSAMPLING
    scale = side / _VIEW_BOX
    recolour = recolour or {}
    image = Image.new("RGBA", (side, side))
    for shapes, clip in _layers(name):
        target = Image.new("RGBA", image.size) if clip else image
        for shape in shapes:
            _draw(target, shape, scale, recolour.get(shape.colour, shape.colour))
        if clip:
            mask = Image.new("1", image.size)
            _draw(mask, clip, scale, "white")
            image.paste(target, mask=mask)
    return image.reduce(OVERSAMPLING)


def _names_under(folder: Traversable, prefix: str) -> Iterator[str]:
    for entry in folder.iterdir():
        if entry.is_dir():
            yield from _names_under(entry, f"{prefix}{entry.name}/")
        elif entry.name.endswith(".svg"):
            yield prefix + entry.name.removesuffix(".svg")


@cache
def _layers(name: str) -> list[_Layer]:
    source = files("data").joinpath(f"art/{name}.svg").read_bytes()
    clips = {}
    layers = []
    for element in ElementTree.fromstring(source):
        if element.tag == f"{_SVG}clipPath":
            clips[f"url(#{element.attrib['id']})"] = _shape(element[0])
        elif element.tag == f"{_SVG}g":
            shapes = [_shape(child) for child in element]
            layers.append(_Layer(shapes, clips[element.attrib["clip-path"]]))
        else:
            layers.append(_Layer([_shape(element)], None))
    return layers


def _shape(element: ElementTree.Element) -> _Shape:
    if element.tag == f"{_SVG}circle":
        x, y, radius = (float(element.attrib[key]) for key in ("cx", "cy", "r"))
        arc = f"A{radius} {radius} 0 0 1"
        path = f"M{x - radius} {y} {arc} {x + radius} {y} {arc} {x - radius} {y}"
    elif element.tag == f"{_SVG}path":
        path = element.attrib["d"]
    else:
        raise ValueError(f"Unsupported SVG element: {element.tag}")
    colour = element.get("stroke") or element.get("fill", "#000000")
    return _Shape(flatten(path), colour, float(element.get("stroke-width", 0)))


def _draw(image: Image.Image, shape: _Shape, scale: float, colour: str) -> None:
    draw = ImageDraw.Draw(image)
    for line in shape.lines:
        points = [(x * scale, y * scale) for x, y in line]
        if shape.stroke_width:
            stroke(draw, points, colour, shape.stroke_width * scale)
        else:
            draw.polygon(points, fill=colour)


def stroke(draw: ImageDraw.ImageDraw, points: list[Point], colour: str, width: float) -> None:
    """A line with round caps and joins; Pillow's own joins leave cracks."""
    draw.line(points, fill=colour, width=round(width))
    radius = (width - 1) / 2
    for x, y in points:
        draw.ellipse((x - radius, y - radius, x + radius, y + radius), fill=colour)
