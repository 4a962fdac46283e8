"""The colours of Astrobirdz, and its cards, which show a number above a suit's symbol."""

from collections.abc import Iterator, Sequence

from cogs.games.astrobirdz.suits import Suit, suit_of
from cogs.pictures import lettering, theme
from cogs.pictures.canvas import Canvas
from cogs.pictures.palette import Palette, Rgb, blends
from cogs.pictures.sketch import Sketch
from cogs.pictures.sprites import Sprite, cached
from games.astrobirdz.cards import Card
from games.astrobirdz.names import colour_in_words

SPACE = "#1a1a45"
SPACE_LIGHT = "#32326e"
SPACE_DIM = "#70709e"
SPACE_TEXT = "#b4b4e0"
GROUND = SPACE
PANEL = SPACE_LIGHT
LARGE = 108
# Each star's position is given as fractions of a card's width and height.
_STARS = ((0.17, 0.47), (0.84, 0.5), (0.15, 0.74), (0.86, 0.77))

SUIT_TINTS = {
    "blue": "#5cb8ff",
    "green": "#6fdc8c",
    "pink": "#ff8fc7",
    "yellow": "#ffdf52",
    "red": "#ff6f61",
    "white": "#dfe8ee",
    "orange": "#ffa347",
    "purple": "#b38ee8",
}


def _edges() -> Iterator[Rgb]:
    for pair in ((theme.CREAM, SPACE), (SPACE_TEXT, SPACE), (theme.GOLD, SPACE)):
        yield from blends(*pair, 5)
    for tint in SUIT_TINTS.values():
        yield from blends(tint, theme.INK, 5)


PALETTE = Palette(
    (SPACE, SPACE_LIGHT, SPACE_DIM, SPACE_TEXT, *SUIT_TINTS.values()), "space", _edges
)


def height_of(width: int) -> int:
    return round(width * 1.38)


def draw_symbol(sketch: Sketch, x: int, y: int, suit: Suit, size: int, on: str, ink: str) -> None:
    sketch.drawing(x, y, f"space/{suit.symbol}", size, {theme.WHITE: ink, theme.INK: on})


def tint_of(suit: Suit) -> str:
    return SUIT_TINTS[suit.tint]


def face(suit: Suit, colour: str, number: int, width: int) -> Sketch:
    sketch = _blank_face(suit, colour_in_words(colour), width, tint_of(suit))
    sketch.text(width // 2, _number_y(width), str(number), _number_size(width), theme.INK)
    return sketch


def draw_card(
    canvas: Canvas,
    card: Card,
    colours: Sequence[str],
    corner: tuple[int, int],
    width: int,
    ground: str,
    *,
    dimmed: bool = False,
) -> None:
    suit = suit_of(card.colour, colours)
    tint = SPACE_DIM if dimmed else tint_of(suit)
    left, top = corner
    canvas.paste(_blank_card(suit, colour_in_words(card.colour), width, tint, ground), left, top)
    canvas.centre(_number(card.number, width, tint), left + width // 2, top + _number_y(width))


@cached
def chip(suit: Suit, number: int, ground: str) -> Sprite:
    """A chip is the smallest form of a card, with its symbol and number side by side."""
    sketch = Sketch(92, 48)
    sketch.rounded((0, 0, 92, 48), 10, tint_of(suit))
    draw_symbol(sketch, 25, 24, suit, 38, tint_of(suit), theme.INK)
    sketch.text(67, 24, str(number), 40, theme.INK, 44)
    return sketch.sprite(ground)


@cached
def empty_place(width: int, waiting: bool) -> Sprite:
    """Draw the slot for a seat's card, with the astrobird in it if that seat is to play."""
    height = height_of(width)
    sketch = Sketch(width, height)
    sketch.rounded((0, 0, width, height), width // 9, GROUND)
    if waiting:
        sketch.drawing(width // 2, height // 2, "space/astrobird", width - 4)
    return sketch.sprite(PANEL)


@cached
def _number(number: int, width: int, tint: str) -> Sprite:
    """The sprite is cropped tightly, so that it does not cover the card's corners or window."""
    text, size = str(number), _number_size(width)
    sketch = Sketch(lettering.width(text, size), size)
    sketch.text(sketch.image.width // 2, size // 2, text, size, theme.INK)
    return sketch.sprite(tint)


@cached
def symbol(suit: Suit, size: int) -> Sprite:
    sketch = Sketch(size, size)
    draw_symbol(sketch, size // 2, size // 2, suit, size, GROUND, tint_of(suit))
    return sketch.sprite(GROUND)


@cached
def _blank_card(suit: Suit, name: str, width: int, tint: str, ground: str) -> Sprite:
    return _blank_face(suit, name, width, tint).sprite(ground)


def _blank_face(suit: Suit, name: str, width: int, tint: str) -> Sketch:
    height = height_of(width)
    rim, head = width // 20, round(width * 0.5)
    sketch = Sketch(width, height)
    sketch.rounded((0, 0, width, height), width // 9, tint)
    sketch.rounded((rim, head, width - 2 * rim, height - head - rim), width // 9 - rim, theme.INK)
    for across, down in _STARS:
        sketch.disc(round(width * across), round(height * down), 1 + width // 140, theme.CREAM)
    if width < LARGE:
        y, size = (head + height - rim) // 2, round(width * 0.66)
    else:
        y, size = round(width * 0.82), round(width * 0.56)
        sketch.text(
            width // 2, round(width * 1.2), name, round(width * 0.18), tint, width - 4 * rim
        )
    draw_symbol(sketch, width // 2, y, suit, size, theme.INK, tint)
    return sketch


def _number_size(width: int) -> int:
    return round(width * 0.41)


def _number_y(width: int) -> int:
    return round(width * 0.255)
