"""Measure the computer players against their targets, and print the rows of a Markdown table.

python -m benchmarks.strength                  # every match
python -m benchmarks.strength duel crowd       # some of them
"""

import os
import random
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Annotated, Any, NamedTuple

import typer

from benchmarks import sparring
from games.arena import Computer, Contest, play_games, random_player, summarise
from games.astrobirdz.cards import Card
from games.astrobirdz.moves import GO_FIRST, play_move
from games.astrobirdz.rules import best_of, playable
from games.astrobirdz.view import View as AstrobirdzView
from games.base import AnyGame
from games.computers import LEVELS
from games.cubirds.species import IDS, Counts
from games.cubirds.view import View as CuBirdsView
from games.registry import GAMES

# Kept for the published table. Tune with any other.
HELD_OUT_SEED = 2718


def sparring_player(game: AnyGame, view: CuBirdsView, events: Sequence[Any], seed: int) -> str:
    def named(counts: Counts) -> Mapping[str, int]:
        return {species: count for species, count in zip(IDS, counts, strict=True) if count}

    assert view.seat is not None
    return sparring.choose(
        view.legal,
        [[IDS[bird] for bird in row] for row in view.rows],
        named(view.hand),
        named(view.collections[view.seat]),
        [cards for seat, cards in enumerate(view.hand_sizes) if seat != view.seat],
        random.Random(seed),
    )


def naive_player(game: AnyGame, view: CuBirdsView, events: Sequence[Any], seed: int) -> str:
    """Takes the most birds, always draws, and always flocks."""
    if view.phase != "lay":
        return view.legal[0]
    moves = random.Random(seed).sample(view.legal, len(view.legal))
    return max(moves, key=lambda move: len(view.taken_by(move)))


def greedy_player(game: AnyGame, view: AstrobirdzView, events: Sequence[Any], seed: int) -> str:
    """Goes first, leads its best card, wins cheaply, else throws its worst."""

    def rank(card: Card) -> tuple[bool, int]:
        return card.colour == view.turned.colour, card.number

    if view.phase == "power":
        return GO_FIRST
    if not view.trick:
        return play_move(max(view.hand, key=rank))
    cards, trump = playable(view.hand, view.trick), view.turned.colour
    winners = [card for card in cards if best_of((*view.trick, card), trump) == len(view.trick)]
    return play_move(min(winners or cards, key=rank))


class Row(NamedTuple):
    title: str
    target: str
    contest: Contest


CUBIRDS, ASTROBIRDZ = GAMES["cubirds"], GAMES["astrobirdz"]
EASY, MEDIUM, HARD = Computer("easy"), Computer("medium"), Computer("hard")
ROWS = {
    "duel": Row(
        "CuBirds hard against sparring",
        "62% or more",
        Contest(CUBIRDS, HARD, sparring_player, 1000),
    ),
    "crowd": Row(
        "CuBirds hard against three sparring players",
        "33% or more",
        Contest(CUBIRDS, HARD, sparring_player, 400, 4),
    ),
    "medium": Row(
        "CuBirds medium against sparring",
        "48% or more",
        Contest(CUBIRDS, MEDIUM, sparring_player, 2000),
    ),
    "easy": Row("CuBirds easy against medium", "15 to 35%", Contest(CUBIRDS, EASY, MEDIUM, 2000)),
    "easy-random": Row(
        "CuBirds easy against random", "over 90%", Contest(CUBIRDS, EASY, random_player, 2000)
    ),
    "astro": Row(
        "Astrobirdz hard against greedy",
        "54% or more",
        Contest(ASTROBIRDZ, HARD, greedy_player, 4000),
    ),
    "astro-medium": Row(
        "Astrobirdz medium against greedy",
        "none",
        Contest(ASTROBIRDZ, MEDIUM, greedy_player, 4000),
    ),
    "astro-easy": Row(
        "Astrobirdz easy against greedy", "none", Contest(ASTROBIRDZ, EASY, greedy_player, 4000)
    ),
    "naive": Row(
        "CuBirds naive against beginner",
        "55 to 85%",
        Contest(CUBIRDS, naive_player, Computer("beginner"), 2000),
    ),
}
ROWS |= {
    f"{prefix}{upper}-{lower}": Row(
        f"{game.name} {upper} against {lower}",
        target,
        Contest(game, Computer(upper), Computer(lower), games // (2 if upper == "hard" else 1)),
    )
    for game, prefix, target, games in (
        (CUBIRDS, "", "60% or more", 2000),
        (ASTROBIRDZ, "astro-", "50% or more", 8000),
    )
    for lower, upper in pairwise(LEVELS)
}


def measure(
    names: Annotated[list[str] | None, typer.Argument(help=", ".join(ROWS))] = None,
    seed: int = HELD_OUT_SEED,
    games: Annotated[int | None, typer.Option(min=1, help="In place of each match's own.")] = None,
    jobs: Annotated[int, typer.Option(min=1)] = os.cpu_count() or 1,
) -> None:
    if unknown := set(names or ()) - set(ROWS):
        raise typer.BadParameter(f"there is no match called {min(unknown)}")
    print("| match | games | target | won | 95% interval | mean think | p99 think |")
    print("|---|---|---|---|---|---|---|")
    for name in names or ROWS:
        title, target, contest = ROWS[name]
        contest = contest._replace(seed=seed, games=games or contest.games)
        found = summarise(list(play_games(contest, jobs)))
        print(
            f"| {title} | {found.games:,} | {target} | {found.score:.1%} "
            f"| {found.low * 100:.1f} to {found.high:.1%} "
            f"| {found.mean_thinking * 1000:.2f} ms | {found.p99_thinking * 1000:.2f} ms |",
            flush=True,
        )


if __name__ == "__main__":
    typer.run(measure)
