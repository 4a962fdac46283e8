"""Time and weigh the pictures: `python -m benchmarks.pictures`. docs/pictures.md has the method."""

import random
import statistics
import time
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from bot.ratings.standings import CHARTED_GAMES
from cogs.games.astrobirdz import pictures as astrobirdz
from cogs.games.cubirds import pictures as cubirds
from cogs.pictures.charts import chances_chart, rating_chart
from cogs.pictures.picture import Mark, Overlay
from cogs.pictures.sprites import STORE
from games.chance import Luck
from games.match import Match
from games.registry import GAMES

POSITIONS = 400
TURNS_A_GAME = 55
NAMES = Overlay(("Ann", "Bartholomew the Magnificent", "Easy computer", "Дмитрий", "Eve", "Fay"))


def positions(game: str, players: int) -> list[Match]:
    """The starts of turns in games played at random, flocking whenever possible."""
    rng = random.Random(players)
    found: list[Match] = []
    while len(found) < POSITIONS:
        match = Match.deal(GAMES[game], [0] * players, {}, rng)
        while match.legal and match.state.turns < TURNS_A_GAME:
            flocks = [move for move in match.legal if move.startswith("flock")]
            match = match.play(rng.choice(flocks or match.legal), Luck(rng))
        found += [turn for turn in match.turn_ends() if turn.legal]
    return found[:POSITIONS]


def whole_hand(pictures: Any, view: Any) -> bytes:
    """Both pictures at their busiest: with names, and with a move picked and marked."""
    move = view.legal[view.turns % len(view.legal)]
    overlay = NAMES._replace(picked=move, marks=(Mark(move),))
    return pictures.board(view, overlay) + pictures.hand(view, overlay)


def measure(name: str, draw: Callable[[Any], bytes], subjects: Sequence[Any]) -> None:
    times, sizes = [], []
    for subject in subjects:
        started = time.process_time()
        png = draw(subject)
        times.append((time.process_time() - started) * 1000)
        sizes.append(len(png) / 1000)
    slow = statistics.quantiles(times, n=20, method="inclusive")[-1]
    print(
        f"| {name} | {statistics.median(times):.1f} | {slow:.1f} | {times[0]:.0f} "
        f"| {statistics.median(sizes):.0f} | {max(sizes):.0f} |"
    )


def main() -> None:
    print("| picture | median ms | 95th percentile ms | first call ms | median kB | largest kB |")
    print("|---|--:|--:|--:|--:|--:|")
    for game, pictures, tables in (
        ("cubirds", cubirds, (5, 2)),
        ("astrobirdz", astrobirdz, (6, 2)),
    ):
        name = GAMES[game].name
        for players in tables:
            matches = positions(game, players)
            views = [match.view(None) for match in matches]
            measure(
                f"{name} board, {players} players", partial(pictures.board, overlay=NAMES), views
            )
        steps = [match.view(match.state.to_act) for match in positions(game, 4)]
        measure(f"{name}, all of a hand, 4 players", partial(whole_hand, pictures), steps)
        measure(
            f"{name} closing", partial(pictures.closing, winners=(0,), overlay=NAMES), views[:100]
        )
    rng = random.Random(0)
    chances = [[rng.random() for _ in range(5)] for _ in range(TURNS_A_GAME)]
    measure("Chances, 5 seats", chances_chart, [chances] * 10)
    ratings = [rng.gauss(1500, 50) for _ in range(CHARTED_GAMES)]
    measure(f"Rating, {CHARTED_GAMES} points", rating_chart, [ratings] * 10)
    print(f"\nSprites kept: {STORE.currsize / 1e6:.1f} MB")


if __name__ == "__main__":
    main()
