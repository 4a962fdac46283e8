"""The turned card, with the trump and the special rule that it sets."""

from cogs.games.astrobirdz.pictures import cards
from cogs.games.astrobirdz.pictures.colours import SPACE_TEXT
from cogs.games.astrobirdz.suits import suit_of
from cogs.pictures import lettering, pieces, theme
from cogs.pictures.canvas import Canvas
from games.astrobirdz.cards import Rule
from games.astrobirdz.names import card_of_colour
from games.astrobirdz.view import View
from games.words import listed, tr

WIDTH = 240
_ROOM = WIDTH - 24
_RULE_TOP, _RULE_HEIGHT = 324, 140


def draw_turned(canvas: Canvas, view: View) -> None:
    x = WIDTH // 2
    canvas.centre(pieces.label(tr("Trump"), 28, theme.CREAM, cards.GROUND), x, 30)
    width, colours = 124, view.colours
    cards.draw_card(canvas, view.turned, colours, (x - width // 2, 56), width, cards.GROUND)
    canvas.centre(pieces.label(tr("Special rule"), 22, SPACE_TEXT, cards.GROUND), x, 258)
    reward = [pieces.label(f"+{view.rule.points}", 44, theme.GOLD, cards.GROUND)]
    # A record's rule may name a colour that its deck lacks.
    if view.rule.colour is not None and view.rule.colour in colours:
        reward.append(cards.symbol(suit_of(view.rule.colour, colours), 44))
    canvas.centred_line(x, 297, *reward)
    size, lines = _fit(_condition(view.rule))
    for index, line in enumerate(lines):
        label = pieces.label(line, size, theme.CREAM, cards.GROUND)
        canvas.paste(label, x - label.width // 2, _RULE_TOP + index * _leading(size))


def _condition(rule: Rule) -> str:
    if rule.parity == "even":
        return tr("if you win an even number of tricks")
    if rule.parity == "odd":
        return tr("if you win an odd number of tricks")
    if rule.colour:
        return tr("for each {card} you win", card=card_of_colour(rule.colour))
    return tr("for each {numbers} you win", numbers=listed(map(str, rule.numbers), "or"))


def _fit(text: str) -> tuple[int, list[str]]:
    """The largest type in which the rule fits; another deck's may name twenty numbers."""
    for size in range(26, 14, -2):
        lines = lettering.wrap(text, size, _ROOM)
        narrow_enough = all(lettering.width(line, size) <= _ROOM for line in lines)
        if narrow_enough and len(lines) * _leading(size) <= _RULE_HEIGHT:
            break
    return size, lines


def _leading(size: int) -> int:
    return round(size * 0.6) * 2
