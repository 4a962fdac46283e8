"""Random CuBirds play through the checked interface: `python -m benchmarks.moves`."""

import random
import time

from games.chance import Luck
from games.registry import GAMES

MOVES = 500_000


def moves_a_second(players: int) -> float:
    game, rng = GAMES["cubirds"], random.Random(players)
    moves, began = 0, time.process_time()
    while moves < MOVES:
        state, luck = game.start([0] * players, {}, rng), Luck(rng)
        while legal := game.legal_moves(state):
            state, _ = game.apply(state, rng.choice(legal), luck)
            moves += 1
    return moves / (time.process_time() - began)


if __name__ == "__main__":
    for count in range(2, 6):
        print(f"{count} players: {moves_a_second(count):,.0f} moves a second")
