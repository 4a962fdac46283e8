"""The notation of CuBirds moves. Every possible move's text is built once, at import."""

from typing import Literal, NamedTuple

from games.cubirds.names import species_word, typed_species
from games.cubirds.species import BIRDS, IDS
from games.errors import MalformedMoveError
from games.words import listed, tr

Side = Literal["left", "right"]
SIDES: tuple[Side, ...] = ("left", "right")
ROWS = 4
DRAW, NO_DRAW, NO_FLOCK = "draw", "no-draw", "no-flock"


class Lay(NamedTuple):
    bird: int
    row: int  # Rows count from 0 here, and from 1 in the notation.
    side: Side


LAYS = {
    f"lay {IDS[bird]} {row + 1} {side}": Lay(bird, row, side)
    for bird in BIRDS
    for row in range(ROWS)
    for side in SIDES
}
LAYS_OF = tuple(tuple(move for move, lay in LAYS.items() if lay.bird == bird) for bird in BIRDS)
FLOCK_OF = tuple(f"flock {species}" for species in IDS)
FLOCKS = {move: bird for bird, move in enumerate(FLOCK_OF)}
ALL_MOVES = {move: move for move in (*LAYS, *FLOCKS, DRAW, NO_DRAW, NO_FLOCK)}


def parse(text: str) -> str:
    match text.lower().split():
        case ["lay", *name, row, side] if name:
            move = f"lay {_species(name)} {row} {side}"
            if move not in LAYS:
                raise MalformedMoveError(tr("The row must be 1 to 4, and the side left or right."))
        case ["flock", *name] if name:
            move = f"flock {_species(name)}"
        case [move] if move in ALL_MOVES:
            pass
        case _:
            raise MalformedMoveError(
                tr("A move is lay SPECIES ROW SIDE, draw, no-draw, flock SPECIES or no-flock.")
            )
    return ALL_MOVES[move]  # Sharing one string for each move keeps stored games small in memory.


def _species(words: list[str]) -> str:
    bird = typed_species(" ".join(words))
    if bird is None:
        choices = listed(map(species_word, BIRDS), "or")
        raise MalformedMoveError(tr("There is no such species. Choose {species}.", species=choices))
    return IDS[bird]
