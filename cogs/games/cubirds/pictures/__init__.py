"""CuBirds pictures: views in, PNG bytes out."""

from cogs.games.cubirds.pictures.fixed import cover, emojis, species_chart
from cogs.games.cubirds.pictures.strip import hand
from cogs.games.cubirds.pictures.table import board, closing

__all__ = ["board", "closing", "cover", "emojis", "hand", "species_chart"]
