"""Each seat's line: its name, hand size and collection, and how near it is to winning."""

from functools import lru_cache

from cogs.games.cubirds.pictures import cards
from cogs.pictures import lettering, markers, names, pieces, theme
from cogs.pictures.canvas import Canvas
from cogs.pictures.picture import Overlay, Ranking
from cogs.pictures.png import Band
from games.cubirds.species import Counts
from games.cubirds.view import View
from games.words import tr

GROUND = cards.FOREST_DEEP
HEADING, HEADING_Y = 45, 23
_PITCH = 50
_NAME_X, _BIRDS_END, _SPECIES_X, _SETS_X = 54, 682, 714, 768
_HAND_WIDTH, _BIRD_PITCH = 62, 54
_NAME_ROOM = (180, 300)
_SPECIES_TO_WIN, _SET_SIZE = 7, 3


def height_of(players: int) -> int:
    return players * _PITCH + 4


def heading(view: View) -> Band:
    piles = tr("Deck {deck} · discards {discards}", deck=view.draw_size, discards=view.discard_size)
    return _heading(piles, tr("Win: 7 species or 3+3"))


@lru_cache(maxsize=512)  # A heading takes about 3 kB.
def _heading(piles: str, goal: str) -> Band:
    canvas = Canvas(HEADING, GROUND)
    # Each word is a sprite, since one for each pair of counts would crowd the store.
    size = lettering.fitting_size(piles, 28, 360)
    words = (pieces.label(word, size, cards.FOREST_TEXT, GROUND) for word in piles.split())
    canvas.line(14, HEADING_Y, *words, gap=size // 5)
    label = pieces.label(goal, 28, cards.FOREST_TEXT, GROUND, 390)
    canvas.line(theme.WIDTH - 12 - label.width, HEADING_Y, label)
    return canvas.band()


def band(
    view: View, overlay: Overlay, top: int, framed: tuple[int, ...], ranking: Ranking = ()
) -> Band:
    """Draw the seats' lines, below a margin of `top` pixels, in seat order unless ranked."""
    named = tuple(map(overlay.name, range(len(view.collections))))
    return _band(view.collections, view.hand_sizes, named, top, framed, ranking)


@lru_cache(maxsize=512)  # A player's previews reuse the lines drawn when their turn began.
def _band(
    collections: tuple[Counts, ...],
    hand_sizes: tuple[int, ...],
    named: tuple[str, ...],
    top: int,
    framed: tuple[int, ...],
    ranking: Ranking,
) -> Band:
    canvas = Canvas(top + height_of(len(collections)), GROUND)
    # The names get the room that the longest collection leaves.
    most = max(len(collection) - collection.count(0) for collection in collections)
    spare = _BIRDS_END - _NAME_X - 8 - _HAND_WIDTH - most * _BIRD_PITCH
    room = max(_NAME_ROOM[0], min(spare, _NAME_ROOM[1]))
    labels = [names.label(name, room, GROUND) for name in named]
    hand_x = _NAME_X + max(_NAME_ROOM[0] - 40, *(label.width for label in labels)) + 8
    birds_x = hand_x + _HAND_WIDTH
    pitch = min(_BIRD_PITCH, (_BIRDS_END - birds_x) // max(1, most))
    for line, (seat, note) in enumerate(ranking or ((s, "") for s in range(len(collections)))):
        y, collection = top + line * _PITCH + _PITCH // 2, collections[seat]
        if seat in framed:
            canvas.frame((2, y - 26, theme.WIDTH - 4, 52), 12, GROUND, GROUND)
        canvas.centre(markers.marker(seat, 34, GROUND), 30, y)
        canvas.line(_NAME_X, y, labels[seat])
        canvas.line(hand_x, y, cards.hand_size(hand_sizes[seat]))
        held = [(bird, count) for bird, count in enumerate(collection) if count]
        for order, (bird, count) in enumerate(held):
            canvas.line(birds_x + order * pitch, y, cards.collected(bird, count))
        if note:
            room = theme.WIDTH - _BIRDS_END - 14
            tag = pieces.label(note, 28, cards.FOREST_TEXT, GROUND, room)
            canvas.centre(tag, _BIRDS_END + 4 + room // 2, y)
        else:
            _draw_progress(canvas, collection, y)
    return canvas.band()


def _draw_progress(canvas: Canvas, collection: Counts, y: int) -> None:
    """Gold warns that one more flock may win."""
    species = len(collection) - collection.count(0)
    colour = theme.GOLD if species >= _SPECIES_TO_WIN - 1 else theme.CREAM
    canvas.centre(pieces.label(f"{species}/{_SPECIES_TO_WIN}", 31, colour, GROUND), _SPECIES_X, y)
    best, second = (min(count, _SET_SIZE) for count in sorted(collection, reverse=True)[:2])
    colour = theme.GOLD if best == _SET_SIZE and second else theme.CREAM
    for filled, offset in ((best, -8), (second, 8)):
        pips = pieces.pips(filled, _SET_SIZE, 12, colour, cards.FOREST_LIGHT, GROUND)
        canvas.centre(pips, _SETS_X, y + offset)
