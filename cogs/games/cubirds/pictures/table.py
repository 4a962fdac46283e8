"""The public pictures: the table in play, and at the end."""

from cogs.games.cubirds.pictures import cards, rows, seats
from cogs.games.cubirds.pictures.colours import PALETTE
from cogs.pictures import celebration, pieces, theme
from cogs.pictures.canvas import Canvas
from cogs.pictures.palette import in_palette
from games.cubirds.species import Counts
from games.cubirds.state import Ending
from games.cubirds.view import View
from games.words import tr, translatable

_TOP = 14
_REASONS: dict[Ending | None, str] = {
    "species": translatable("Seven species"),
    "sets": translatable("Three each of two species"),
    "no-cards": translatable("The largest collection when the cards ran out"),
    "turn-limit": translatable("The largest collection at the turn limit"),
}


@in_palette(PALETTE)
def board(view: View) -> bytes:
    players = len(view.collections)
    pitch = 102 if players <= 3 else 80  # either way, no taller than 4:3
    seats_top = _TOP + len(view.rows) * pitch - 2
    canvas = Canvas(seats_top + seats.height_of(players), cards.GROUND)
    latest = view.so_far or view.last
    for index, row in enumerate(view.rows):
        lay = latest if latest and latest.row == index else None
        rows.draw_row(canvas, index + 1, row, _TOP + index * pitch, pitch, lay)
    if view.to_act is None:
        seats.draw_seats(canvas, view, seats_top, view.winners, seats.crown())
    else:
        seats.draw_seats(canvas, view, seats_top, (view.to_act,), seats.pointer())
    return canvas.png()


@in_palette(PALETTE)
def closing(view: View, winners: tuple[int, ...]) -> bytes:
    """`winners` may differ from the view's after a forfeit; then no reason is given."""
    reason = _REASONS.get(view.ending) if winners == view.winners else None
    reason_top = celebration.HEIGHT
    parade_top = reason_top + (32 if reason else 0)
    seats_top = parade_top + (100 if len(winners) == 1 else 12)
    canvas = Canvas(seats_top + seats.height_of(len(view.collections)), cards.GROUND)
    celebration.celebrate(canvas, winners, cards.GROUND)
    if reason:
        line = pieces.label(tr(reason), 24, theme.CREAM, cards.GROUND)
        canvas.centre(line, theme.WIDTH // 2, reason_top + 12)
    if len(winners) == 1:
        _draw_parade(canvas, view.collections[winners[0]], parade_top + 6)
    seats.draw_seats(canvas, view, seats_top, winners, seats.crown())
    return canvas.png()


def _draw_parade(canvas: Canvas, collection: Counts, top: int) -> None:
    held = [(bird, count) for bird, count in enumerate(collection) if count]
    pitch = cards.TILE_WIDTH + 10
    left = (theme.WIDTH - len(held) * pitch + 10) // 2
    for bird, count in held:
        canvas.paste(cards.tile(bird, 84), left, top)
        if count > 1:
            canvas.paste(cards.count_badge(count), left - 4, top - 6)
        left += pitch
