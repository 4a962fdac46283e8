"""The games on offer."""

from games.astrobirdz.game import Astrobirdz
from games.base import AnyGame
from games.cubirds.game import CuBirds

GAMES: dict[str, AnyGame] = {
    "cubirds": CuBirds(),
    "astrobirdz": Astrobirdz(),
}
