"""Astrobirdz pictures: views in, PNG bytes out."""

from cogs.games.astrobirdz.pictures.hands import hand
from cogs.games.astrobirdz.pictures.standings import closing
from cogs.games.astrobirdz.pictures.static import cover, deck_chart, emojis
from cogs.games.astrobirdz.pictures.table import board

__all__ = ["board", "closing", "cover", "deck_chart", "emojis", "hand"]
