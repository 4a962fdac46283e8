"""Print a sample of the hard computer's hints, to be read and labelled.

python -m benchmarks.hints --seed 2718
"""

import random
from collections.abc import Iterator

import typer

from games.base import AnyGame
from games.chance import Luck
from games.coach import advise, explain
from games.computers import choose
from games.match import Match
from games.registry import GAMES

TABLE_SIZES = (2, 4)
HINTS_A_GAME = 5
PLAYERS_EFFORT = 0.05  # the games only supply positions; each hint gets the full search


def choices(game: AnyGame, players: int, rng: random.Random) -> list[Match]:
    """Every position of one game between hard computers that offers more than one move."""
    match, found = Match.deal(game, [0] * players, rng=rng), []
    while match.legal:
        if len(match.legal) > 1:
            found.append(match)
        match = match.play(_best(match, rng), Luck(rng))
    return found


def _best(match: Match, rng: random.Random) -> str:
    seat = match.state.to_act
    knowledge = (match.view(seat), match.events_for(seat))
    return choose(match.game, *knowledge, "hard", rng.getrandbits(31), PLAYERS_EFFORT)


def hints(seed: int, games: int) -> Iterator[str]:
    for game in GAMES.values():
        for players in TABLE_SIZES:
            for number in range(games):
                rng = random.Random(f"{seed} {game.id} {players} {number}")
                positions = choices(game, players, rng)
                for match in rng.sample(positions, min(HINTS_A_GAME, len(positions))):
                    seat = match.state.to_act
                    known = (game, match.view(seat), match.events_for(seat))
                    plan = advise(*known, rng.getrandbits(31), 1.0)
                    yield f"{game.id}\t{players}\t{plan[0]}\t{' '.join(explain(*known, plan))}"


def sample(seed: int = 0, games: int = 5) -> None:
    """`games` at each size of table, for each game."""
    for number, line in enumerate(hints(seed, games), 1):
        print(f"{number}\t{line}", flush=True)


if __name__ == "__main__":
    typer.run(sample)
