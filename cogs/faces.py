"""The face of each game. Its commands are found by name, in `cogs.<game>.commands`."""

from cogs.astrobirdz.face import ASTROBIRDZ
from cogs.cubirds.face import CUBIRDS
from cogs.face import Face

FACES: dict[str, Face] = {
    "cubirds": CUBIRDS,
    "astrobirdz": ASTROBIRDZ,
}
