"""A player's hand: one card for each species, with its count and how near it is to a flock."""

from cogs.games.cubirds.pictures import cards
from cogs.pictures import markers, pieces, theme
from cogs.pictures.canvas import Canvas
from cogs.pictures.palette import in_palette
from cogs.pictures.picture import BARE, Overlay
from cogs.pictures.sprites import Sprite
from games.cubirds.moves import FLOCKS, LAYS
from games.cubirds.species import SPECIES, flock_keeps
from games.cubirds.view import View
from games.words import tr, tr_in, tr_plural

_HEIGHT, _TOP, _GAP = 192, 14, 34
_LARGE, _SMALL = (108, 132), (88, 132)
_MOST_LARGE = 6
_CAPTION_GAP = 14  # This is clearly more than the space between two words.


@in_palette(cards.PALETTE)
def hand(view: View, overlay: Overlay = BARE) -> bytes:
    held = [(bird, count) for bird, count in enumerate(view.hand) if count]
    width, height = _LARGE if len(held) <= _MOST_LARGE else _SMALL
    canvas = Canvas(_HEIGHT, cards.GROUND)
    if not held:
        empty = pieces.label(tr("No cards in hand"), 33, cards.FOREST_TEXT, cards.GROUND, 780)
        canvas.centre(empty, theme.WIDTH // 2, _HEIGHT // 2)
        return canvas.png()
    pitch = min(width + _GAP, (theme.WIDTH - 8) // len(held))
    left = (theme.WIDTH - pitch * (len(held) - 1) - width) // 2
    picked = _bird_of(overlay.picked)
    for bird, count in held:
        kinds = [kind for move, kind in overlay.marks if _bird_of(move) == bird]
        if kinds or bird == picked:
            box = (left - 7, _TOP - 7, width + 14, height + 14)
            canvas.frame(box, 16, cards.GROUND, cards.GROUND)
        canvas.paste(cards.card(bird, width, height), left, _TOP)
        canvas.paste(cards.count_badge(count), left - 7, _TOP - 12)
        for order, kind in enumerate(kinds):
            canvas.centre(markers.tag(kind), left + width - 14, _TOP + 10 + 42 * order)
        canvas.centre(_nearness(bird, count, pitch - _CAPTION_GAP), left + width // 2, _HEIGHT - 20)
        left += pitch
    return canvas.png()


def _bird_of(move: str | None) -> int | None:
    return LAYS[move].bird if move in LAYS else FLOCKS.get(move or "")


def _nearness(bird: int, count: int, room: int) -> Sprite:
    if keeps := flock_keeps(bird, count):
        text = tr_in("noun", "Flock") if keeps == 1 else tr("Big flock")
        return pieces.badge(text, 28, theme.INK, theme.GOLD, cards.GROUND, room)
    missing = SPECIES[bird].small_flock - count
    text = tr_plural("need {count}", "need {count}", missing)
    return pieces.label(
        text, 30, theme.CREAM if missing == 1 else cards.FOREST_TEXT, cards.GROUND, room
    )
