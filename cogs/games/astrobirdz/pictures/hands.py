"""A player's hand. Cards that may not be played are greyed and set lower."""

from cogs.games.astrobirdz.pictures import cards
from cogs.pictures import markers, pieces, theme
from cogs.pictures.canvas import Canvas
from cogs.pictures.palette import in_palette
from cogs.pictures.picture import BARE, Overlay
from games.astrobirdz.cards import Card
from games.astrobirdz.moves import GO_FIRST, cards_in, play_move
from games.astrobirdz.view import View
from games.words import tr

_HEIGHT, _TOP, _PITCH = 192, 10, 150
_DROP = 14


@in_palette(cards.PALETTE)
def hand(view: View, overlay: Overlay = BARE) -> bytes:
    canvas = Canvas(_HEIGHT, cards.GROUND)
    if not view.hand:
        empty = pieces.label(tr("No cards in hand"), 33, cards.SPACE_TEXT, cards.GROUND, 780)
        canvas.centre(empty, theme.WIDTH // 2, _HEIGHT // 2)
    choosing = view.phase == "play" and bool(view.legal)
    colours = view.colours
    left = (theme.WIDTH - _PITCH * (len(view.hand) - 1) - cards.LARGE) // 2
    picked = _cards_of(overlay.picked)
    for card in view.hand:
        dimmed = choosing and play_move(card) not in view.legal
        top = _TOP + _DROP * dimmed
        kinds = [kind for move, kind in overlay.marks if card in _cards_of(move)]
        if card in picked:
            picked.remove(card)  # An identical second card stays unpicked.
            box = (left - 8, top - 8, cards.LARGE + 16, cards.height_of(cards.LARGE) + 16)
            canvas.frame(box, 18, cards.GROUND, cards.GROUND)
        cards.draw_card(
            canvas, card, colours, (left, top), cards.LARGE, cards.GROUND, dimmed=dimmed
        )
        if card.colour == view.turned.colour and not dimmed:
            trump = pieces.badge(tr("trump"), 26, theme.INK, theme.CREAM, cards.GROUND, _PITCH - 8)
            canvas.centre(trump, left + cards.LARGE // 2, _HEIGHT - 19)
        if (bonus := view.rule.card_bonus((card,))) and not dimmed:
            badge = pieces.badge(f"+{bonus}", 26, theme.INK, theme.CREAM, theme.CREAM)
            canvas.centre(badge, left + cards.LARGE, top + 76)
        for order, kind in enumerate(kinds):
            canvas.centre(markers.tag(kind), left, top + 14 + 42 * order)
        left += _PITCH
    return canvas.png()


def _cards_of(move: str | None) -> list[Card]:
    return list(cards_in(move)) if move and move != GO_FIRST else []
