"""Computer players. Each sees one seat's view and the events that seat saw, and nothing else.

A game's levels are the modules of those names in its `computer_package`, imported when first used,
so that only a process that plays a COMPILED level loads NumPy and Numba.
"""

from collections.abc import Sequence
from importlib import import_module
from typing import Any, Literal, Protocol, cast, get_args

from games.base import AnyGame, Event, View
from games.errors import IllegalMoveError
from games.registry import GAMES
from games.words import tr

Level = Literal["beginner", "easy", "medium", "strong", "hard"]
LEVELS: tuple[Level, ...] = get_args(Level)  # The weakest comes first.
COMPILED: tuple[Level, ...] = ("strong", "hard")


class Player(Protocol):
    def choose(self, view: Any, events: Sequence[Any], seed: int, effort: float) -> str:
        """Return one of `view.legal`, which holds at least two moves."""


def computer_module(game: AnyGame, name: str) -> object:
    return import_module(f"{game.computer_package}.{name}")


def check_effort(effort: float) -> None:
    if not 0 < effort <= 1:
        raise ValueError("effort must be above 0 and at most 1")


def choose(
    game_id: str | AnyGame,
    view: View,
    events: Sequence[Event],
    level: Level,
    seed: int,
    effort: float = 1.0,
) -> str:
    """Return the move for the seat whose view this is. `effort` scales how much hard searches.

    `game_id` is the id of a game in the registry, or else the game itself.
    """
    game = GAMES.get(game_id) if isinstance(game_id, str) else game_id
    if game is None:
        raise ValueError(f"there is no game called {game_id!r}")
    if level not in LEVELS:
        raise ValueError(f"there is no level called {level!r}")
    check_effort(effort)
    legal = view.legal
    if not legal:
        raise IllegalMoveError(
            tr("The game is over.") if view.to_act is None else tr("It is not your turn.")
        )
    if len(legal) == 1:
        return legal[0]
    return cast(Player, computer_module(game, level)).choose(view, events, seed, effort)
