"""A player's hand: one card for each species, with its count and how near it is to a flock."""

from cogs.games.cubirds.pictures import cards
from cogs.games.cubirds.pictures.colours import FOREST_TEXT, PALETTE
from cogs.pictures import pieces, theme
from cogs.pictures.canvas import Canvas
from cogs.pictures.palette import in_palette
from cogs.pictures.sprites import Sprite
from games.cubirds.species import SPECIES, flock_keeps
from games.cubirds.view import View
from games.words import tr, tr_in, tr_plural

_TOP, _CAPTION, _GAP = 12, 36, 24
_LARGE, _SMALL = (120, 156), (92, 120)
_MOST_LARGE = 6


@in_palette(PALETTE)
def hand(view: View) -> bytes:
    held = [(bird, count) for bird, count in enumerate(view.hand) if count]
    width, height = _LARGE if 0 < len(held) <= _MOST_LARGE else _SMALL
    foot = _TOP + height + _CAPTION
    canvas = Canvas(foot, cards.GROUND)
    if not held:
        empty = pieces.label(tr("No cards in hand"), 28, FOREST_TEXT, cards.GROUND)
        canvas.centre(empty, theme.WIDTH // 2, foot // 2)
        return canvas.png()
    pitch = min(width + _GAP, (theme.WIDTH - 8) // len(held))
    left = (theme.WIDTH - pitch * (len(held) - 1) - width) // 2
    for bird, count in held:
        canvas.paste(cards.card(bird, width, height), left, _TOP)
        canvas.paste(cards.count_badge(count), left - 5, _TOP - 8)
        canvas.centre(_nearness(bird, count), left + width // 2, foot - 18)
        left += pitch
    return canvas.png()


def _nearness(bird: int, count: int) -> Sprite:
    if keeps := flock_keeps(bird, count):
        text = tr_in("noun", "Flock") if keeps == 1 else tr("Big flock")
        size = 21 if keeps == 1 else 18
        return pieces.badge(text, size, theme.INK, theme.GOLD, cards.GROUND)
    missing = SPECIES[bird].small_flock - count
    colour = theme.CREAM if missing == 1 else FOREST_TEXT
    return pieces.label(
        tr_plural("need {count}", "need {count}", missing), 22, colour, cards.GROUND
    )
