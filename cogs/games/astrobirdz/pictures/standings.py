"""The closing picture: the winners, and every seat's points as a bar."""

from cogs.games.astrobirdz.pictures import cards
from cogs.games.astrobirdz.pictures.colours import PALETTE, SPACE_DIM, SPACE_TEXT
from cogs.pictures import celebration, markers, pieces, theme
from cogs.pictures.canvas import Canvas
from cogs.pictures.palette import in_palette
from games.astrobirdz.view import View
from games.words import tr, tr_plural

_PITCH = 52
_BAR_LEFT, _BAR_MIN, _BAR_MAX = 270, 16, 316
_MASCOT = 176


@in_palette(PALETTE)
def closing(view: View, winners: tuple[int, ...]) -> bytes:
    players = len(view.scores)
    body = max(_MASCOT, players * _PITCH)
    house_rules = players > 2 or view.series_length > 1
    height = celebration.HEIGHT + body + (44 if house_rules else 20)
    canvas = Canvas(height, cards.GROUND)
    celebration.celebrate(canvas, winners, cards.GROUND)
    middle = celebration.HEIGHT + 6 + body // 2
    canvas.centre(pieces.drawing("space/astrobird", _MASCOT, cards.GROUND), 110, middle)
    # After a forfeit the winner need not have the most points.
    order = sorted(range(players), key=lambda seat: (seat not in winners, -view.scores[seat]))
    for place, seat in enumerate(order):
        y = middle + (2 * place + 1 - players) * _PITCH // 2
        score = view.scores[seat]
        length = _BAR_MIN + (_BAR_MAX - _BAR_MIN) * score // max(1, *view.scores)
        colour = theme.GOLD if seat in winners else SPACE_DIM
        canvas.centre(markers.marker(seat, 38, cards.GROUND), _BAR_LEFT - 34, y)
        canvas.panel((_BAR_LEFT, y - 17, length, 34), 8, colour, cards.GROUND)
        points = pieces.label(
            tr_plural("{count} point", "{count} points", score), 28, theme.CREAM, cards.GROUND
        )
        canvas.line(_BAR_LEFT + length + 12, y, points)
    if house_rules:
        note = pieces.label(tr("House rules"), 22, SPACE_TEXT, cards.GROUND)
        canvas.centre(note, theme.WIDTH // 2, height - 22)
    return canvas.png()
