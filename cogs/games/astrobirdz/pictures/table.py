"""The table in play: a column for each seat, with the last trick beneath."""

from cogs.games.astrobirdz.pictures import cards, turned
from cogs.games.astrobirdz.pictures.colours import PALETTE, SPACE_TEXT
from cogs.games.astrobirdz.suits import suit_of
from cogs.pictures import markers, pieces, theme
from cogs.pictures.canvas import Canvas
from cogs.pictures.palette import in_palette
from games.astrobirdz.events import Trick
from games.astrobirdz.state import HAND_SIZE
from games.astrobirdz.view import View
from games.words import tr, tr_plural

_HEIGHT = 476
_LEFT, _RIGHT = turned.WIDTH, theme.WIDTH - 8
_TOP, _COLUMN_HEIGHT = 56, 318
_LAST_Y = 442


@in_palette(PALETTE)
def board(view: View) -> bytes:
    canvas = Canvas(_HEIGHT, cards.GROUND)
    turned.draw_turned(canvas, view)
    _draw_heading(canvas, view)
    players = len(view.scores)
    pitch = (_RIGHT - _LEFT) // players
    middles = [_LEFT + seat * pitch + pitch // 2 for seat in range(players)]
    for seat, x in enumerate(middles):
        _draw_seat(canvas, view, seat, x, pitch - 6)
    if view.last_trick:
        _draw_last_trick(canvas, view, view.last_trick, middles)
    else:
        note = pieces.label(tr("No trick won yet"), 22, SPACE_TEXT, cards.GROUND)
        canvas.centre(note, (_LEFT + _RIGHT) // 2, 422)
    return canvas.png()


def _draw_heading(canvas: Canvas, view: View) -> None:
    if view.to_act is None:
        title = tr("Game over")
    elif view.phase == "power":
        title = tr("Pick a power")
    else:
        title = tr("Trick {number} of {total}", number=sum(view.tricks) + 1, total=HAND_SIZE)
    canvas.line(_LEFT + 4, 30, pieces.label(title, 28, theme.CREAM, cards.GROUND))
    if view.series_length > 1:
        note = tr(
            "Hand {number} of {total} · house rules",
            number=view.hand_number,
            total=view.series_length,
        )
    elif len(view.scores) > 2:
        note = tr("House rules")
    else:
        return
    label = pieces.label(note, 22, SPACE_TEXT, cards.GROUND)
    canvas.line(_RIGHT - 4 - label.width, 32, label)


def _draw_seat(canvas: Canvas, view: View, seat: int, x: int, width: int) -> None:
    box = (x - width // 2, _TOP, width, _COLUMN_HEIGHT)
    if seat == view.to_act or seat in view.winners:
        canvas.frame(box, 14, cards.PANEL, cards.GROUND)
    else:
        canvas.panel(box, 14, cards.PANEL, cards.GROUND)
    canvas.centre(markers.marker(seat, 38, cards.PANEL), x, _TOP + 31)
    card_width = cards.LARGE if width >= cards.LARGE + 16 else cards.SMALL
    card_top = _TOP + 132 - cards.height_of(card_width) // 2
    corner = (x - card_width // 2, card_top)
    order = (seat - view.leader) % len(view.scores)
    if order < len(view.trick):
        cards.draw_card(canvas, view.trick[order], view.colours, corner, card_width, cards.PANEL)
        if order == 0:
            led = pieces.badge(tr("led"), 20, theme.INK, theme.CREAM, cards.PANEL)
            canvas.centre(led, x, card_top + cards.height_of(card_width) + 8)
    else:
        canvas.paste(cards.empty_place(card_width, seat == view.to_act), *corner)
    score = pieces.label(str(view.scores[seat]), _score_size(view, width), theme.CREAM, cards.PANEL)
    unit = tr_plural("pt", "pts", view.scores[seat])
    points = pieces.label(unit, 20, SPACE_TEXT, cards.PANEL)
    if score.width + points.width + 16 <= width:
        canvas.centred_line(x, _TOP + 258, score, points, gap=3)
    else:
        canvas.centre(score, x, _TOP + 258)
    won = tr_plural("{count} trick", "{count} tricks", view.tricks[seat])
    size = 22 if card_width == cards.LARGE else 18
    canvas.centre(pieces.label(won, size, SPACE_TEXT, cards.PANEL), x, _TOP + 296)


def _score_size(view: View, width: int) -> int:
    """One size for every seat, at which the longest score fits its column."""
    return min(40, (width - 12) * 10 // (7 * len(str(max(view.scores)))))


def _draw_last_trick(canvas: Canvas, view: View, trick: Trick, middles: list[int]) -> None:
    caption = pieces.label(tr("Last trick"), 22, SPACE_TEXT, cards.GROUND)
    winner = markers.marker(trick.winner, 22, cards.GROUND)
    points = pieces.label(f"+{trick.points}", 22, theme.GOLD, cards.GROUND)
    canvas.centred_line((_LEFT + _RIGHT) // 2, 397, caption, winner, points)
    colours = view.colours
    for order, card in enumerate(trick.cards):
        seat = (trick.leader + order) % len(middles)
        if seat == trick.winner:
            canvas.frame((middles[seat] - 40, _LAST_Y - 27, 80, 54), 14, cards.GROUND, cards.GROUND)
        chip = cards.chip(suit_of(card.colour, colours), card.number, cards.GROUND)
        canvas.centre(chip, middles[seat], _LAST_Y)
