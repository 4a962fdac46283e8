"""Every command reports a failure in the same way."""

from typing import NoReturn

import typer


def fail(message: str) -> NoReturn:
    """Print one line on standard error, and exit with status 1."""
    typer.echo(message, err=True)
    raise typer.Exit(1)
