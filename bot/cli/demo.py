"""`birdtable demo`. The demo knows Discord, so it lives in `cogs` and is loaded by name."""

import asyncio
import webbrowser
from contextlib import suppress
from importlib import import_module
from importlib.util import find_spec
from threading import Thread
from typing import Annotated

import typer

from bot.cli.exits import fail
from bot.errors import SetupError
from games.registry import GAMES


def demo(
    game: Annotated[
        str | None, typer.Option(help=f"Skip the welcome, and deal {' or '.join(GAMES)}.")
    ] = None,
    browser: Annotated[bool, typer.Option(help="Open the page in your browser.")] = True,
) -> None:
    """Learn and play in your browser, on a simulated Discord. Needs no token."""
    if game is not None and game not in GAMES:
        fail(f"--game must be {' or '.join(GAMES)}.")
    if find_spec("simcord") is None:
        fail("The demo needs the `demo` extra: in Birdtable's folder, run pip install '.[demo]'.")

    def announce(url: str) -> None:
        typer.echo(f"The demo is at {url}")
        typer.echo("There, tap the buttons, or type / for commands.")
        typer.echo("Nothing is kept. Press Ctrl+C to stop.")
        if browser:  # A thread opens it, because some browsers block the call until they quit.
            Thread(target=webbrowser.open, args=(url,), daemon=True).start()

    try:
        with suppress(KeyboardInterrupt):
            asyncio.run(import_module("cogs.demo.running").run_demo(game, announce))
    except SetupError as error:
        fail(str(error))
