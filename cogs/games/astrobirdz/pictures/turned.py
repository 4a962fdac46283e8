"""The turned card, with the trump and the special rule that it sets."""

from cogs.games.astrobirdz.pictures import cards
from cogs.games.astrobirdz.suits import suit_of
from cogs.pictures import lettering, pieces, theme
from cogs.pictures.canvas import Canvas
from games.astrobirdz.cards import Rule
from games.astrobirdz.view import View
from games.words import listed

WIDTH = 240
_ROOM = WIDTH - 24
_RULE_TOP, _RULE_HEIGHT = 324, 140


def draw_turned(canvas: Canvas, view: View) -> None:
    x = WIDTH // 2
    canvas.centre(pieces.label("Trump", 28, theme.CREAM, cards.GROUND), x, 30)
    width, colours = 124, view.colours
    cards.draw_card(canvas, view.turned, colours, (x - width // 2, 56), width, cards.GROUND)
    canvas.centre(pieces.label("Special rule", 22, theme.SPACE_TEXT, cards.GROUND), x, 258)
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
    if rule.kind == "parity":
        return f"if you win an {rule.parity} number of tricks"
    if rule.kind == "colour":
        return f"for each {rule.colour} card you win"
    return f"for each {listed(map(str, rule.numbers), 'or')} you win"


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
