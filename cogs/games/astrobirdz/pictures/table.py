"""The board: the turned card, a column for each seat, and the last trick beneath."""

from collections.abc import Sequence

from cogs.games.astrobirdz.pictures import cards
from cogs.games.astrobirdz.suits import suit_of
from cogs.games.astrobirdz.text import move_in_words
from cogs.pictures import lettering, markers, names, pieces, theme
from cogs.pictures.canvas import Canvas
from cogs.pictures.palette import in_palette
from cogs.pictures.picture import BARE, Mark, Overlay
from games.astrobirdz.cards import Rule
from games.astrobirdz.events import Trick
from games.astrobirdz.moves import cards_in
from games.astrobirdz.names import card_of_colour, colour_in_words
from games.astrobirdz.state import HAND_SIZE
from games.astrobirdz.view import View
from games.words import listed, tr, tr_plural

_LEFT, _RIGHT = 4, theme.WIDTH - 4
_TOP, _COLUMN_HEIGHT = 146, 346
_CARD_Y = _TOP + 162
_CAPTION_Y, _LAST_Y = 515, 567
_MARKER = 32
_TURNED_WIDTH, _TEXT_LEFT, _TEXT_RIGHT = 92, 122, theme.WIDTH - 12
_HEADING_Y, _RULE_Y, _RULE_HEIGHT = 32, 98, 80


@in_palette(cards.PALETTE)
def board(view: View, overlay: Overlay = BARE) -> bytes:
    canvas = Canvas(theme.MAX_HEIGHT, cards.GROUND)
    _draw_header(canvas, view)
    players = len(view.scores)
    pitch = (_RIGHT - _LEFT) // players
    middles = [_LEFT + seat * pitch + pitch // 2 for seat in range(players)]
    for seat, x in enumerate(middles):
        _draw_seat(canvas, view, overlay, seat, x, pitch - 6)
    if overlay.marks and view.phase == "power":
        markers.draw_legend(canvas, overlay.marks, move_in_words, _LAST_Y, cards.GROUND)
    elif view.last_trick:
        _draw_last_trick(canvas, view, tr("Last trick"), view.last_trick, middles)
    elif view.finished_hands:
        hand = view.finished_hands[-1]
        caption = tr("Last trick of hand {number}", number=hand.number)
        _draw_last_trick(canvas, view, caption, hand.last_trick, middles)
    else:
        note = pieces.label(tr("No trick won yet"), 30, cards.SPACE_TEXT, cards.GROUND, 780)
        canvas.centre(note, theme.WIDTH // 2, _LAST_Y - 8)
    if players > 2 or view.series_length > 1:
        note = pieces.label(tr("House rules"), 26, cards.SPACE_TEXT, cards.GROUND, 220)
        canvas.line(_RIGHT - 8 - note.width, _CAPTION_Y, note)
    return canvas.png()


def _draw_seat(canvas: Canvas, view: View, overlay: Overlay, seat: int, x: int, width: int) -> None:
    box = (x - width // 2, _TOP, width, _COLUMN_HEIGHT)
    if seat == view.to_act or seat in view.winners:
        canvas.frame(box, 14, cards.PANEL, cards.GROUND)
    else:
        canvas.panel(box, 14, cards.PANEL, cards.GROUND)
    room = width - 2 * pieces.BORDER - 2
    _draw_name(canvas, seat, overlay.name(seat), x, room)
    height = cards.height_of(cards.LARGE)
    corner = (x - cards.LARGE // 2, _CARD_Y - height // 2)
    order = (seat - view.leader) % len(view.scores)
    if order < len(view.trick):
        cards.draw_card(canvas, view.trick[order], view.colours, corner, cards.LARGE, cards.PANEL)
        if order == 0:
            led = pieces.badge(tr("led"), 22, theme.INK, theme.CREAM, cards.PANEL, room)
            canvas.centre(led, x, corner[1] - 5)
    elif seat == view.to_act and overlay.marks and view.phase == "play":
        _draw_marked(canvas, view, overlay.marks, x)
    else:
        canvas.paste(cards.empty_place(cards.LARGE, seat == view.to_act), *corner)
    points = tr_plural("{count} pt", "{count} pts", view.scores[seat])
    canvas.centre(pieces.label(points, 40, theme.CREAM, cards.PANEL, room), x, _TOP + 283)
    won = tr_plural("{count} trick", "{count} tricks", view.tricks[seat])
    if view.finished_hands and not any(view.tricks):
        hand = view.finished_hands[-1]
        won = tr("Hand {number}: +{points}", number=hand.number, points=hand.points[seat])
    canvas.centre(pieces.label(won, 28, cards.SPACE_TEXT, cards.PANEL, room), x, _TOP + 323)


def _draw_name(canvas: Canvas, seat: int, name: str, x: int, room: int) -> None:
    """The name stands beside the marker. Words that do not fit there go on a second line."""
    marker, words = markers.marker(seat, _MARKER, cards.PANEL), names.drawable(name).split()
    beside = room - _MARKER - 4
    count = sum(names.width(" ".join(words[: n + 1])) <= beside for n in range(len(words)))
    first, rest = " ".join(words[:count]), " ".join(words[count:])
    line = (marker, names.label(first, beside, cards.PANEL)) if first else (marker,)
    canvas.centred_line(x, _TOP + (27 if rest else 46), *line, gap=4)
    if rest:
        canvas.centre(names.label(rest, room, cards.PANEL), x, _TOP + 66)


def _draw_marked(canvas: Canvas, view: View, marked: Sequence[Mark], x: int) -> None:
    """Draw the marked cards in the slot where the seat's card would be played."""
    for index, (move, kind) in enumerate(marked):
        (card,) = cards_in(move)
        if len(marked) == 1:
            top = _CARD_Y - cards.height_of(cards.LARGE) // 2
            corner = (x - cards.LARGE // 2, top)
            cards.draw_card(canvas, card, view.colours, corner, cards.LARGE, cards.PANEL)
        else:
            top = _CARD_Y - 60 + index * 82
            chip = cards.chip(suit_of(card.colour, view.colours), card.number, cards.PANEL)
            canvas.paste(chip, x - chip.width // 2, top)
        canvas.centre(markers.tag(kind), x - 44, top + (10 if len(marked) == 1 else -6))


def _draw_last_trick(
    canvas: Canvas, view: View, title: str, trick: Trick, middles: list[int]
) -> None:
    caption = pieces.label(title, 28, cards.SPACE_TEXT, cards.GROUND, 420)
    winner = markers.marker(trick.winner, 28, cards.GROUND)
    points = pieces.label(f"+{trick.points}", 28, theme.GOLD, cards.GROUND)
    canvas.line(_LEFT + 8, _CAPTION_Y, caption, winner, points)
    colours = view.colours
    for order, card in enumerate(trick.cards):
        seat = (trick.leader + order) % len(middles)
        if seat == trick.winner:
            canvas.frame(
                (middles[seat] - 53, _LAST_Y - 31, 106, 62), 16, cards.GROUND, cards.GROUND
            )
        chip = cards.chip(suit_of(card.colour, colours), card.number, cards.GROUND)
        canvas.centre(chip, middles[seat], _LAST_Y)


def _draw_header(canvas: Canvas, view: View) -> None:
    """The header shows the turned card, its trump and special rule, and the stage of play."""
    colours = view.colours
    cards.draw_card(canvas, view.turned, colours, (14, 10), _TURNED_WIDTH, cards.GROUND)
    trump = tr("Trump: {colour}", colour=colour_in_words(view.turned.colour))
    tint = cards.tint_of(suit_of(view.turned.colour, colours))
    end = canvas.line(_TEXT_LEFT, _HEADING_Y, pieces.label(trump, 36, tint, cards.GROUND, 320))
    stage = pieces.label(_stage(view), 30, cards.SPACE_TEXT, cards.GROUND, _TEXT_RIGHT - end - 12)
    canvas.line(_TEXT_RIGHT - stage.width, _HEADING_Y, stage)
    reward = [pieces.label(f"+{view.rule.points}", 52, theme.GOLD, cards.GROUND)]
    # A record's rule may name a colour that its deck lacks.
    if view.rule.colour is not None and view.rule.colour in colours:
        reward.append(cards.symbol(suit_of(view.rule.colour, colours), 48))
    left = canvas.line(_TEXT_LEFT, _RULE_Y, *reward) + 4
    size, lines = _fit(_condition(view.rule), _TEXT_RIGHT - left)
    for index, line in enumerate(lines):
        y = _RULE_Y + (2 * index + 1 - len(lines)) * lettering.line_height(size) // 2
        canvas.line(left, y, pieces.label(line, size, theme.CREAM, cards.GROUND))


def _stage(view: View) -> str:
    if view.to_act is None:
        return tr("Game over")
    trick = tr("Trick {number}/{total}", number=sum(view.tricks) + 1, total=HAND_SIZE)
    stage = tr("Pick a power") if view.phase == "power" else trick
    if view.series_length == 1:
        return stage
    hand = tr("Hand {number}/{total}", number=view.hand_number, total=view.series_length)
    return f"{hand} · {stage}"


def _condition(rule: Rule) -> str:
    if rule.parity == "even":
        return tr("if you win an even number of tricks")
    if rule.parity == "odd":
        return tr("if you win an odd number of tricks")
    if rule.colour:
        return tr("for each {coloured_card} you win", coloured_card=card_of_colour(rule.colour))
    return tr("for each {numbers} you win", numbers=listed(map(str, rule.numbers), "or"))


def _fit(text: str, room: int) -> tuple[int, list[str]]:
    """Wrap the rule at the largest size that fits. A custom deck's may name twenty numbers."""
    for size in range(33, 14, -2):
        lines = lettering.wrap(text, size, room)
        narrow_enough = all(lettering.width(line, size) <= room for line in lines)
        if narrow_enough and len(lines) * lettering.line_height(size) <= _RULE_HEIGHT:
            break
    return size, lines
