"""The games on offer in Discord."""

from cogs.game_ui.ui import GameUIs
from cogs.games.astrobirdz.ui import ASTROBIRDZ
from cogs.games.cubirds.ui import CUBIRDS

GAME_UIS = (CUBIRDS, ASTROBIRDZ)
FACES = {ui.rules.id: ui for ui in GameUIs(GAME_UIS)}
