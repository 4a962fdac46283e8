"""CuBirds pictures: views in, PNG bytes out."""

from cogs.games.cubirds.pictures.hands import hand
from cogs.games.cubirds.pictures.static import cover, emojis, species_chart
from cogs.games.cubirds.pictures.table import board, closing

__all__ = ["board", "closing", "cover", "emojis", "hand", "species_chart"]
