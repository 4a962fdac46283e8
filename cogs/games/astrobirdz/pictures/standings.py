"""The closing picture: the winners, and every seat's points, as a bar or hand by hand."""

from cogs.games.astrobirdz.pictures import cards
from cogs.pictures import celebration, markers, names, pieces, theme
from cogs.pictures.canvas import Canvas
from cogs.pictures.palette import in_palette
from cogs.pictures.picture import BARE, Overlay, Ranking
from cogs.pictures.sprites import Sprite
from games.astrobirdz.narration import points_in_words
from games.astrobirdz.view import View
from games.words import tr

_PITCH, _HEADING, _NOTE = 54, 42, 40
_NAME_X, _RIGHT = 60, theme.WIDTH - 12
_BAR_MIN, _POINTS_ROOM = 16, 190
_TOTAL_WIDTH, _HAND_WIDTH = 96, (44, 90)


@in_palette(cards.PALETTE)
def closing(
    view: View, winners: tuple[int, ...], overlay: Overlay = BARE, ranking: Ranking = ()
) -> bytes:
    players = len(view.scores)
    by_hand = view.series_length > 1 and bool(view.finished_hands)
    house_rules = players > 2 or view.series_length > 1
    top = celebration.HEIGHT + _HEADING * by_hand
    height = top + players * _PITCH + (_NOTE if house_rules else 16)
    canvas = Canvas(height, cards.GROUND)
    celebration.celebrate(canvas, winners, overlay, cards.GROUND)
    spare = _RIGHT - _NAME_X - _TOTAL_WIDTH - _HAND_WIDTH[0] * len(view.finished_hands)
    room = min(300, spare - 8)
    by_score = sorted(range(players), key=lambda seat: -view.scores[seat])
    notes = dict(ranking) or dict.fromkeys(by_score, "")
    labels = {seat: _label(overlay.name(seat), note, room) for seat, note in notes.items()}
    left = _NAME_X + max(sum(part.width + 8 for part in label) for label in labels.values())
    if by_hand:
        numbers = [str(hand.number) for hand in view.finished_hands]
        title = pieces.label(tr("By hand"), 28, cards.SPACE_TEXT, cards.GROUND, max(left, 150) - 20)
        canvas.line(14, top - _HEADING // 2, title)
        _draw_cells(canvas, numbers, tr("Total"), left, top - _HEADING // 2, cards.SPACE_TEXT, 28)
    for place, seat in enumerate(notes):
        y = top + place * _PITCH + _PITCH // 2
        canvas.centre(markers.marker(seat, 36, cards.GROUND), 32, y)
        canvas.line(_NAME_X, y, *labels[seat], gap=8)
        if by_hand:
            points = [str(hand.points[seat]) for hand in view.finished_hands]
            colour = theme.GOLD if seat in winners else theme.CREAM
            _draw_cells(canvas, points, str(view.scores[seat]), left, y, colour, 34)
        else:
            _draw_bar(canvas, view, seat, seat in winners, left + 8, y)
    if house_rules:
        note = pieces.label(tr("House rules"), 26, cards.SPACE_TEXT, cards.GROUND, 780)
        canvas.centre(note, theme.WIDTH // 2, height - _NOTE // 2)
    return canvas.png()


def _label(name: str, note: str, room: int) -> list[Sprite]:
    if not note:
        return [names.label(name, room, cards.GROUND)]
    tag = pieces.label(f"({note})", 26, cards.SPACE_TEXT, cards.GROUND, room // 2)
    return [names.label(name, room - tag.width - 8, cards.GROUND), tag]


def _draw_bar(canvas: Canvas, view: View, seat: int, won: bool, left: int, y: int) -> None:
    longest = _RIGHT - _POINTS_ROOM - 12 - left
    length = _BAR_MIN + (longest - _BAR_MIN) * view.scores[seat] // max(1, *view.scores)
    canvas.panel(
        (left, y - 18, length, 36), 8, theme.GOLD if won else cards.SPACE_DIM, cards.GROUND
    )
    text = points_in_words(view.scores[seat])
    points = pieces.label(text, 33, theme.CREAM, cards.GROUND, _POINTS_ROOM)
    canvas.line(left + length + 12, y, points)


def _draw_cells(
    canvas: Canvas, cells: list[str], total: str, left: int, y: int, colour: str, size: int
) -> None:
    end = _RIGHT - _TOTAL_WIDTH
    width = min(_HAND_WIDTH[1], (end - max(left, 150)) // len(cells))
    for index, cell in enumerate(cells):
        x = end - (len(cells) - index) * width + width // 2
        canvas.centre(pieces.label(cell, size, colour, cards.GROUND, width - 6), x, y)
    canvas.fill((end + 2, y - _PITCH // 2, 2, _PITCH), cards.SPACE_DIM)
    label = pieces.label(total, size, colour, cards.GROUND, _TOTAL_WIDTH - 10)
    canvas.centre(label, end + 4 + _TOTAL_WIDTH // 2, y)
