"""Each seat's line: its hand size, its collection, and how near it is to each way of winning."""

from collections.abc import Container

from cogs.games.cubirds.pictures import cards
from cogs.games.cubirds.pictures.colours import FOREST_DEEP, FOREST_LIGHT, FOREST_TEXT
from cogs.pictures import markers, pieces, theme
from cogs.pictures.canvas import Canvas
from cogs.pictures.sprites import Sprite
from games.cubirds.species import Counts
from games.cubirds.view import View
from games.words import tr

_GROUND = FOREST_DEEP
_HEADING, _PITCH = 34, 46
_HAND_X, _BIRDS_X, _BIRD_PITCH, _SPECIES_X, _SETS_X = 102, 162, 59, 656, 746
_SPECIES_TO_WIN, _SET_SIZE = 7, 3


def height_of(players: int) -> int:
    return _HEADING + players * _PITCH + 4


def draw_seats(canvas: Canvas, view: View, top: int, marked: Container[int], mark: Sprite) -> None:
    """The `marked` seats are framed, with `mark` before them."""
    canvas.fill((0, top, theme.WIDTH, height_of(len(view.collections))), _GROUND)
    y = top + _HEADING // 2 + 1
    canvas.centre(_heading(tr("Hand")), _HAND_X, y)
    draw, discard = (
        _heading(tr("Deck {count}", count=view.draw_size)),
        _heading(tr("Discards {count}", count=view.discard_size)),
    )
    canvas.centred_line(350, y, draw, discard, gap=28)
    canvas.line(548, y, _heading(tr("Win: 7 species")))
    canvas.centre(_heading(tr("or 3+3")), _SETS_X + 2, y)
    for seat, collection in enumerate(view.collections):
        y = top + _HEADING + seat * _PITCH + _PITCH // 2
        if seat in marked:
            canvas.frame((4, y - 24, theme.WIDTH - 8, 48), 12, _GROUND, _GROUND)
            canvas.centre(mark, 24, y)
        canvas.centre(markers.marker(seat, 32, _GROUND), 55, y)
        canvas.centre(cards.hand_size(view.hand_sizes[seat]), _HAND_X, y)
        for bird, count in enumerate(collection):
            canvas.centre(cards.collected(bird, count), _BIRDS_X + bird * _BIRD_PITCH, y)
        _draw_progress(canvas, collection, y)


def pointer() -> Sprite:
    return pieces.label("▶", 20, theme.GOLD, _GROUND)


def crown() -> Sprite:
    return pieces.drawing("crown", 24, _GROUND)


def _heading(text: str) -> Sprite:
    return pieces.label(text, 20, FOREST_TEXT, _GROUND)


def _draw_progress(canvas: Canvas, collection: Counts, y: int) -> None:
    """Gold warns that one more flock may win."""
    species = len(collection) - collection.count(0)
    colour = theme.GOLD if species >= _SPECIES_TO_WIN - 1 else theme.CREAM
    canvas.centre(pieces.label(f"{species}/{_SPECIES_TO_WIN}", 27, colour, _GROUND), _SPECIES_X, y)
    best, second = (min(count, _SET_SIZE) for count in sorted(collection, reverse=True)[:2])
    colour = theme.GOLD if best == _SET_SIZE and second else theme.CREAM
    for filled, offset in ((best, -9), (second, 9)):
        pips = pieces.pips(filled, _SET_SIZE, 16, colour, FOREST_LIGHT, _GROUND)
        canvas.centre(pips, _SETS_X, y + offset)
