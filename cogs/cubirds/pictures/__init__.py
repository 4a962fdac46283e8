"""CuBirds pictures: views in, PNG bytes out."""

from cogs.cubirds.pictures.fixed import cover, emojis, species_chart
from cogs.cubirds.pictures.strip import hand
from cogs.cubirds.pictures.table import board, closing

__all__ = ["board", "closing", "cover", "emojis", "hand", "species_chart"]
