"""Compile or load all that the strong and hard players need, so that no later search has to."""

import random
from collections.abc import Iterable
from functools import partial

from games import coach
from games.base import AnyGame
from games.chance import Luck
from games.computers import choose, computer_module
from games.match import Match

_EFFORT, _MOVES = 0.01, 4


def warm_up(games: Iterable[AnyGame]) -> None:
    """Play and review the opening of each kind of game."""
    for game in games:
        for players in (game.min_players, game.max_players):
            match = Match.deal(game, [0] * players, rng=random.Random(0))
            while (seat := match.state.to_act) is not None and len(match.moves) < _MOVES:
                move = choose(game, match.view(seat), match.events_for(seat), "hard", 0, _EFFORT)
                match = match.play(move, Luck(random.Random(0)))
            coach.review(match, 0, seed=0, effort=_EFFORT)


def warm_up_a_step(games: tuple[AnyGame, ...]) -> float:
    """Warm up, but stop if much has had to be compiled. Return 1, or the share compiled so far."""
    from games import jit  # Only a process that searches may load Numba.

    for game in games:
        computer_module(game, "hard")  # The share counts every function that has been imported.
    return jit.in_steps(partial(warm_up, games))
