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
from bot.settings import Settings, load_settings
from bot.startup.signals import sigterm_interrupts


@contextmanager
def _settings() -> Iterator[Settings]:
    try:
        yield load_settings(warn=lambda line: typer.echo(line, err=True))
    except SetupError as error:
        fail(str(error))


@contextmanager
def _leaving_nothing_if_stopped() -> Iterator[None]:
    try:
        with sigterm_interrupts():
            yield
    except KeyboardInterrupt:
        fail("Stopped early. No partial copy was left.")


@contextmanager
def _without_warnings() -> Iterator[None]:
    logging.disable(logging.WARNING)
    try:
        yield
    finally:
        logging.disable(logging.NOTSET)


def run() -> None:
    """Run the bot."""
    with _settings() as settings, suppress(KeyboardInterrupt):
        token = settings.require_token()
        from bot.startup.running import run_bot

        start_logging(settings.log_level, token)
        run_bot(settings, token)


def doctor() -> None:
    """Check the settings, the database, the token and the application. Changes nothing."""
    from bot.startup.application import check_installs, look_up
    from bot.startup.health import examine

    problems = []

    @contextmanager
    def checking(name: str) -> Iterator[Callable[[str], None]]:
        try:
            yield lambda found: typer.echo(f"ok       {name}: {found}")
        except SetupError as error:
            problems.append(name)
            typer.echo(f"PROBLEM  {name}: {error}")

    with _settings() as settings, _without_warnings():
        with checking("settings") as ok:
            ok(settings.describe_game_options())
        with checking("database") as ok:
            ok(asyncio.run(examine(settings.database)))
        with checking("token") as ok:
            name, application = asyncio.run(look_up(settings.require_token()))
            ok(f"it belongs to {name}")
        if "token" not in problems:
            with checking("installs") as ok:
                ok(check_installs(application))
    raise typer.Exit(1 if problems else 0)


def backup(
    file: Annotated[
        Path | None, typer.Argument(help="Default: dated, beside the database.")
    ] = None,
) -> None:
    """Copy the SQLite database to a new file. Safe while the bot runs."""
    from datetime import UTC, datetime

    from bot.storage.transfer import back_up

    with _settings() as settings, _leaving_nothing_if_stopped():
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

    with _settings() as settings, _leaving_nothing_if_stopped():
        if ":/" in str(source)[2:]:  # This is a URL, whose password must not be printed as a path.
            fail("Name the SQLite file here, and put the URL in BIRDTABLE_DATABASE.")
        if not settings.uses_postgres:
            fail("Set BIRDTABLE_DATABASE to the postgresql:// URL to copy into.")
        counts = asyncio.run(copy_to_postgres(source, settings.database))
        typer.echo("Copied and verified: " + ", ".join(f"{n} {name}" for name, n in counts.items()))


def mark_restored() -> None:
    """After pg_restore, and before starting: have the bot redraw its tables and tell players."""
    from bot.storage import transfer

    with _settings() as settings:
        asyncio.run(transfer.mark_restored(settings.database))
        typer.echo("Marked as restored. Now start the bot.")
