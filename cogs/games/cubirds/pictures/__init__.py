"""CuBirds pictures: views in, PNG bytes out."""

from typing import TYPE_CHECKING

from cogs.pictures.deferred import Deferred

if TYPE_CHECKING:
    from cogs.games.cubirds.pictures.hands import hand
    from cogs.games.cubirds.pictures.static import cover, emojis, species_chart
    from cogs.games.cubirds.pictures.table import board, closing
else:
    hand = Deferred(f"{__name__}.hands", "hand")
    cover = Deferred(f"{__name__}.static", "cover")
    emojis = Deferred(f"{__name__}.static", "emojis")
    species_chart = Deferred(f"{__name__}.static", "species_chart")
    board = Deferred(f"{__name__}.table", "board")
    closing = Deferred(f"{__name__}.table", "closing")

__all__ = ["board", "closing", "cover", "emojis", "hand", "species_chart"]
