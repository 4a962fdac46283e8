"""Naming a drawing function without importing it.

The bot's own process only says what to draw, so it has no need to load NumPy, Pillow and resvg.
The type checker is given the real functions.
"""

from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, NamedTuple


class Deferred(NamedTuple):
    module: str
    function: str

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return resolve_name(f"{self.module}:{self.function}")(*args, **kwargs)


if TYPE_CHECKING:
    from cogs.pictures.charts import chances_chart, rating_chart
    from cogs.pictures.ranking import ranking_picture
else:
    chances_chart = Deferred("cogs.pictures.charts", "chances_chart")
    rating_chart = Deferred("cogs.pictures.charts", "rating_chart")
    ranking_picture = Deferred("cogs.pictures.ranking", "ranking_picture")

__all__ = ["Deferred", "chances_chart", "ranking_picture", "rating_chart"]
