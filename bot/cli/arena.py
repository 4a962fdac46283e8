"""`birdtable arena`."""

import os
import sys
from concurrent.futures.process import BrokenProcessPool
from typing import Annotated

import typer

from bot.cli.exits import fail
from games.arena import (
    Computer,
    Contest,
    Contestant,
    Imported,
    PlayerError,
    play_games,
    random_player,
    summarise,
    traceback_of,
)
from games.computers import LEVELS
from games.registry import GAMES
from games.words import listed

BUILT_IN = ("random", *LEVELS)
_ENTRANTS = f"{', '.join(BUILT_IN)}, or MODULE:FUNCTION for a player of your own"


def arena(
    game: Annotated[str, typer.Argument(help=f"{listed(GAMES, 'or')}.")] = next(iter(GAMES)),
    challenger: Annotated[str, typer.Argument(help=f"Whom to measure: {_ENTRANTS}.")] = "hard",
    opponent: Annotated[str, typer.Argument(help="Who takes every other seat.")] = "medium",
    games: Annotated[
        int,
        typer.Option(min=1, max=1_000_000, help="Rounded up to play each deal from every seat."),
    ] = 100,
    players: Annotated[int, typer.Option(help="Seats at the table.")] = 2,
    seed: Annotated[int, typer.Option(help="The same seed gives the same games.")] = 0,
    effort: Annotated[float, typer.Option(help="The share of its search that hard does.")] = 1.0,
    jobs: Annotated[
        int | None, typer.Option(min=1, max=256, help="Processes.", show_default="one a core")
    ] = None,
) -> None:
    """Match one computer player against another."""
    if game not in GAMES:
        fail(f"the game must be {listed(GAMES, 'or')}")
    rules = GAMES[game]
    if not rules.min_players <= players <= rules.max_players:
        fail(f"{rules.name} is for {rules.min_players} to {rules.max_players} players")
    if not 0 < effort <= 1:
        fail("--effort must be above 0 and at most 1")
    games += -games % players
    contest = Contest(
        rules, _entrant(challenger, effort), _entrant(opponent, effort), games, players, seed
    )
    results = play_games(contest, jobs or os.cpu_count() or 1)
    from rich.console import Console  # Rich is imported late, to save the bot's memory.
    from rich.progress import track

    console = Console(stderr=True)
    shown = track(results, "Playing", games, console=console, disable=not console.is_terminal)
    try:
        summary = summarise(list(shown))
    except PlayerError as error:
        typer.echo(error.record)
        name = challenger if error.is_challenger else opponent
        fail(f"{name}, {error.fault}\nThe game's record, up to that move, is on standard output.")
    except BrokenProcessPool:
        fail("a process that was playing has died. Run it with --jobs 1 to see why")
    typer.echo(
        f"{rules.name}, {players} players, {games} games: {challenger} against {opponent}\n"
        f"Won {summary.score:.1%} (95% interval {summary.low:.1%} to {summary.high:.1%}; "
        f"par is {1 / players:.1%}; shared wins are split)\n"
        f"Thought for {summary.mean_thinking * 1000:.1f} ms a move, "
        f"{summary.p99_thinking * 1000:.1f} ms at the 99th percentile"
    )


def _entrant(name: str, effort: float) -> Contestant:
    if name == "random":
        return random_player
    if name in LEVELS:
        return Computer(name, effort)
    if ":" not in name:
        fail(f"there is no player called {name}. Name {_ENTRANTS}")
    if ".py:" in name:
        fail(f"name the module without .py, as {name.replace('.py:', ':')}")
    sys.path.insert(0, "")  # An installed command does not look in the current folder.
    try:
        function = Imported(name).load()
    except (ImportError, AttributeError, ValueError) as error:
        fail(f"{name} could not be loaded: {error}")
    except (Exception, SystemExit) as error:
        fail(f"{name} could not be loaded:\n{traceback_of(error)}")
    if not callable(function):
        fail(f"{name} is not a function")
    return Imported(name)
