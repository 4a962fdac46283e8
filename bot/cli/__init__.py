"""The `birdtable` command."""

from typing import Annotated

import typer

from bot import __version__
from bot.cli.arena import arena
from bot.cli.copies import backup, copy_database, mark_restored, restore
from bot.cli.demo import demo
from bot.cli.operating import compile_searches, doctor, run, usage
from bot.cli.records import replay, suggest
from games.registry import GAMES
from games.words import listed

app = typer.Typer(
    help=f"Play {listed(game.name for game in GAMES.values())} in Discord.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,  # Typer's tracebacks could show the token.
)
_OPERATING = (run, demo, doctor, usage, backup, restore, mark_restored, copy_database)
for command in (*_OPERATING, replay, suggest, arena):
    app.command()(command)
app.command("compile")(compile_searches)


def _print_version(asked: bool) -> None:
    if asked:
        typer.echo(f"birdtable {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool,
        typer.Option(
            "--version", callback=_print_version, is_eager=True, help="Show the version and exit."
        ),
    ] = False,
) -> None:
    """Typer takes the options that come before a command from this signature."""
