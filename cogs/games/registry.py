"""The games on offer in Discord."""

from cogs.games.astrobirdz.ui import ASTROBIRDZ
from cogs.games.cubirds.ui import CUBIRDS

GAME_UIS = (CUBIRDS, ASTROBIRDZ)
