"""The board during play, and the closing picture."""

from cogs.games.cubirds.pictures import cards, rows, seats
from cogs.games.cubirds.text import move_in_words
from cogs.pictures import celebration, markers, pieces, theme
from cogs.pictures.canvas import Canvas, join_bands
from cogs.pictures.palette import in_palette
from cogs.pictures.picture import BARE, Overlay, Ranking
from games.cubirds.moves import LAYS, SIDES
from games.cubirds.species import Counts
from games.cubirds.state import Ending
from games.cubirds.view import View
from games.words import tr, translatable

_ROW_PITCH = 102
_SEATS_MARGIN = 1  # The first seat's frame reaches this far above its line.
_REASONS: dict[Ending | None, str] = {
    "species": translatable("Seven species"),
    "sets": translatable("Three each of two species"),
    "no-cards": translatable("The largest collection when the cards ran out"),
    "turn-limit": translatable("The largest collection at the turn limit"),
}


@in_palette(cards.PALETTE)
def board(view: View, overlay: Overlay = BARE) -> bytes:
    foot = seats.HEADING + _SEATS_MARGIN + seats.height_of(len(view.collections))
    pitch = min(_ROW_PITCH, (theme.MAX_HEIGHT - rows.TOP - foot + 4) // len(view.rows))
    latest = None if overlay.picked in LAYS or overlay.marks else view.so_far or view.last
    places = tuple(_places(overlay, index) for index in range(len(view.rows)))
    bands = rows.bands(view.rows, pitch, latest, places)
    if placeless := [mark for mark in overlay.marks if mark.move not in LAYS]:
        legend = Canvas(seats.HEADING, seats.GROUND)
        markers.draw_legend(legend, placeless, move_in_words, seats.HEADING_Y, seats.GROUND)
        bands.append(legend.band())
    else:
        bands.append(seats.heading(view))
    framed = view.winners if view.to_act is None else (view.to_act,)
    return join_bands([*bands, seats.band(view, overlay, _SEATS_MARGIN, framed)])


def _places(overlay: Overlay, row: int) -> tuple[rows.Place, ...]:
    lays = [(LAYS[move], kind) for move, kind in overlay.marks if move in LAYS]
    places = [rows.Place(lay.bird, lay.side, kind) for lay, kind in lays if lay.row == row]
    if overlay.picked in LAYS:
        bird, marked = LAYS[overlay.picked].bird, {place.side for place in places}
        places += [rows.Place(bird, side) for side in SIDES if side not in marked]
    return tuple(places)


@in_palette(cards.PALETTE)
def closing(
    view: View, winners: tuple[int, ...], overlay: Overlay = BARE, ranking: Ranking = ()
) -> bytes:
    """`winners` may differ from the view's after a forfeit; then no reason is given."""
    reason = _REASONS.get(view.ending) if winners == view.winners else None
    reason_top = celebration.HEIGHT
    parade_top = reason_top + (42 if reason else 0)
    seats_top = parade_top + (108 if len(winners) == 1 else 12)
    canvas = Canvas(seats_top, cards.GROUND)
    celebration.celebrate(canvas, winners, overlay, cards.GROUND)
    if reason:
        line = pieces.label(tr(reason), 33, theme.CREAM, cards.GROUND, theme.WIDTH - 24)
        canvas.centre(line, theme.WIDTH // 2, reason_top + 16)
    if len(winners) == 1:
        _draw_collection(canvas, view.collections[winners[0]], parade_top + 12)
    return join_bands([canvas.band(), seats.band(view, overlay, 6, winners, ranking)])


def _draw_collection(canvas: Canvas, collection: Counts, top: int) -> None:
    held = [(bird, count) for bird, count in enumerate(collection) if count]
    pitch = cards.TILE_WIDTH + 10
    left = (theme.WIDTH - len(held) * pitch + 10) // 2
    for bird, count in held:
        canvas.paste(cards.tile(bird, cards.TILE_WIDTH, 84), left, top)
        if count > 1:
            canvas.paste(cards.count_badge(count), left - 6, top - 10)
        left += pitch
