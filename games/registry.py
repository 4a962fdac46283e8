"""The games on offer."""

from games.astrobirdz import game as astrobirdz
from games.base import AnyGame
from games.cubirds import game as cubirds

GAMES: dict[str, AnyGame] = {
    "cubirds": cubirds.RULES,
    "astrobirdz": astrobirdz.RULES,
}
