"""The operator's commands. Each imports what it needs, so that `replay` starts quickly."""

import asyncio
import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Annotated

import typer

from bot.cli.exits import fail
from bot.errors import SetupError
from bot.logs import start_logging
from bot.settings import Settings, is_postgres, load_settings


@contextmanager
def _settings() -> Iterator[Settings]:
    try:
        yield load_settings()
    except SetupError as error:
        fail(str(error))


def run() -> None:
    """Run the bot."""
    with _settings() as settings, suppress(KeyboardInterrupt):
        token = settings.require_token()
        from bot.running import run_bot

        start_logging(settings.log_level, token)
        run_bot(settings, token)


def doctor() -> None:
    """Check the settings, the database and the token. Changes nothing."""
    from bot.client import check_token
    from bot.storage.health import examine

    logging.disable(logging.WARNING)
    with _settings() as settings:
        checks: dict[str, Callable[[], str]] = {
            "settings": lambda: f"the Astrobirdz deck has {len(settings.deck())} cards",
            "database": lambda: asyncio.run(examine(settings.database)),
            "token": lambda: f"it belongs to {asyncio.run(check_token(settings.require_token()))}",
        }
    problems = 0
    for name, check in checks.items():
        try:
            typer.echo(f"ok       {name}: {check()}")
        except SetupError as error:
            problems += 1
            typer.echo(f"PROBLEM  {name}: {error}")
    raise typer.Exit(1 if problems else 0)


def backup(
    file: Annotated[
        Path | None, typer.Argument(help="Default: dated, beside the database.")
    ] = None,
) -> None:
    """Copy the SQLite database to a new file. Safe while the bot runs."""
    from datetime import UTC, datetime

    from bot.storage.transfer import back_up

    with _settings() as settings:
        if settings.uses_postgres:
            fail("Back up a PostgreSQL database with pg_dump.")
        source = Path(settings.database)
        file = file or source.parent / f"{source.stem}-{datetime.now(UTC):%Y%m%d-%H%M%S}.db"
        back_up(source, file)
        typer.echo(f"Backed up to {file}.")


def copy_database(
    source: Annotated[Path, typer.Argument(help="The SQLite file. Stop its bot first.")],
) -> None:
    """Copy a SQLite database into the empty PostgreSQL in BIRDTABLE_DATABASE, and verify it."""
    from bot.storage.transfer import copy_to_postgres

    with _settings() as settings:
        if not is_postgres(settings.database):
            fail("Set BIRDTABLE_DATABASE to the postgresql:// URL to copy into.")
        counts = asyncio.run(copy_to_postgres(source, settings.database))
        typer.echo("Copied and verified: " + ", ".join(f"{n} {name}" for name, n in counts.items()))
