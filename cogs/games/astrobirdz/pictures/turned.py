"""The head of the board: the turned card, its trump and special rule, and the stage."""

from cogs.games.astrobirdz.pictures import cards
from cogs.games.astrobirdz.pictures.colours import SPACE_TEXT
from cogs.games.astrobirdz.suits import suit_of
from cogs.pictures import lettering, pieces, theme
from cogs.pictures.canvas import Canvas
from games.astrobirdz.cards import Rule
from games.astrobirdz.names import card_of_colour, colour_in_words
from games.astrobirdz.state import HAND_SIZE
from games.astrobirdz.view import View
from games.words import listed, tr

HEIGHT = 146
_CARD, _LEFT, _RIGHT = 92, 122, theme.WIDTH - 12
_HEADING_Y, _RULE_Y, _RULE_HEIGHT = 32, 98, 80


def draw_turned(canvas: Canvas, view: View) -> None:
    colours = view.colours
    cards.draw_card(canvas, view.turned, colours, (14, 10), _CARD, cards.GROUND)
    trump = tr("Trump: {colour}", colour=colour_in_words(view.turned.colour))
    tint = cards.tint_of(suit_of(view.turned.colour, colours))
    end = canvas.line(_LEFT, _HEADING_Y, pieces.label(trump, 36, tint, cards.GROUND, 320))
    stage = pieces.label(_stage(view), 30, SPACE_TEXT, cards.GROUND, _RIGHT - end - 12)
    canvas.line(_RIGHT - stage.width, _HEADING_Y, stage)
    reward = [pieces.label(f"+{view.rule.points}", 52, theme.GOLD, cards.GROUND)]
    # A record's rule may name a colour that its deck lacks.
    if view.rule.colour is not None and view.rule.colour in colours:
        reward.append(cards.symbol(suit_of(view.rule.colour, colours), 48))
    left = canvas.line(_LEFT, _RULE_Y, *reward) + 4
    size, lines = _fit(_condition(view.rule), _RIGHT - left)
    for index, line in enumerate(lines):
        y = _RULE_Y + (2 * index + 1 - len(lines)) * _leading(size) // 2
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
    """The largest type in which the rule fits; another deck's may name twenty numbers."""
    for size in range(33, 14, -2):
        lines = lettering.wrap(text, size, room)
        narrow_enough = all(lettering.width(line, size) <= room for line in lines)
        if narrow_enough and len(lines) * _leading(size) <= _RULE_HEIGHT:
            break
    return size, lines


def _leading(size: int) -> int:
    return round(size * 0.6) * 2
