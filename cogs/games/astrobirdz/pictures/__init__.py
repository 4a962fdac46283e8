"""Astrobirdz pictures: views in, PNG bytes out."""

from typing import TYPE_CHECKING

from cogs.pictures.deferred import Deferred

if TYPE_CHECKING:
    from cogs.games.astrobirdz.pictures.hands import hand
    from cogs.games.astrobirdz.pictures.standings import closing
    from cogs.games.astrobirdz.pictures.static import cover, deck_chart, emojis
    from cogs.games.astrobirdz.pictures.table import board
else:
    hand = Deferred(f"{__name__}.hands", "hand")
    closing = Deferred(f"{__name__}.standings", "closing")
    cover = Deferred(f"{__name__}.static", "cover")
    deck_chart = Deferred(f"{__name__}.static", "deck_chart")
    emojis = Deferred(f"{__name__}.static", "emojis")
    board = Deferred(f"{__name__}.table", "board")

__all__ = ["board", "closing", "cover", "deck_chart", "emojis", "hand"]
