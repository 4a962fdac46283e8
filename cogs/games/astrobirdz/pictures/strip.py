"""A player's hand. Cards that may not be played are greyed and set lower."""

from cogs.games.astrobirdz.pictures import cards
from cogs.games.astrobirdz.pictures.colours import PALETTE, SPACE_TEXT
from cogs.pictures import pieces, theme
from cogs.pictures.canvas import Canvas
from cogs.pictures.palette import in_palette
from games.astrobirdz.moves import play_move
from games.astrobirdz.view import View
from games.words import tr

_HEIGHT, _TOP, _PITCH = 184, 8, 144
_DROP = 14


@in_palette(PALETTE)
def hand(view: View) -> bytes:
    canvas = Canvas(_HEIGHT, cards.GROUND)
    if not view.hand:
        empty = pieces.label(tr("No cards in hand"), 28, SPACE_TEXT, cards.GROUND)
        canvas.centre(empty, theme.WIDTH // 2, _HEIGHT // 2)
    choosing = view.phase == "play" and bool(view.legal)
    colours = view.colours
    left = (theme.WIDTH - _PITCH * (len(view.hand) - 1) - cards.LARGE) // 2
    for card in view.hand:
        dimmed = choosing and play_move(card) not in view.legal
        top = _TOP + _DROP * dimmed
        cards.draw_card(
            canvas, card, colours, (left, top), cards.LARGE, cards.GROUND, dimmed=dimmed
        )
        if card.colour == view.turned.colour and not dimmed:
            trump = pieces.badge(tr("trump"), 20, theme.INK, theme.CREAM, cards.GROUND)
            canvas.centre(trump, left + cards.LARGE // 2, _HEIGHT - 16)
        if (bonus := view.rule.card_bonus((card,))) and not dimmed:
            badge = pieces.badge(f"+{bonus}", 20, theme.INK, theme.CREAM, theme.CREAM)
            canvas.centre(badge, left + cards.LARGE, top + 68)
        left += _PITCH
    return canvas.png()
