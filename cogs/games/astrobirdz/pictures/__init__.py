"""Astrobirdz pictures: views in, PNG bytes out."""

from cogs.games.astrobirdz.pictures.fixed import cover, deck_chart, emojis
from cogs.games.astrobirdz.pictures.standings import closing
from cogs.games.astrobirdz.pictures.strip import hand
from cogs.games.astrobirdz.pictures.table import board

__all__ = ["board", "closing", "cover", "deck_chart", "emojis", "hand"]
