"""How every command gives up."""

from typing import NoReturn

import typer


def fail(message: str) -> NoReturn:
    """One line on standard error, and a non-zero exit."""
    typer.echo(message, err=True)
    raise typer.Exit(1)
