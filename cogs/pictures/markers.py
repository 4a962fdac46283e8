"""Seat markers: an emoji before a name in Discord's text, and the same shape in the pictures."""

from cogs.pictures import art, pieces
from cogs.pictures.sprites import Sprite

SEAT_MARKERS: tuple[str, ...] = ("🔴", "🟦", "🔶", "💜", "🍀", "⚡")
_SHAPES = ("circle", "square", "diamond", "heart", "clover", "bolt")


def marker(seat: int, size: int, ground: str) -> Sprite:
    return pieces.drawing(marker_drawing(seat), size, ground)


def marker_drawing(seat: int) -> str:
    return f"markers/{_SHAPES[seat]}"


def marker_colour(seat: int) -> str:
    (colour,) = art.colours(marker_drawing(seat))
    return colour
