"""Astrobirdz pictures: views in, PNG bytes out."""

from cogs.astrobirdz.pictures.fixed import cover, deck_chart, emojis
from cogs.astrobirdz.pictures.standings import closing
from cogs.astrobirdz.pictures.strip import hand
from cogs.astrobirdz.pictures.table import board

__all__ = ["board", "closing", "cover", "deck_chart", "emojis", "hand"]
