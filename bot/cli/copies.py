"""The commands that copy and restore a database. Each imports what it needs, to start quickly."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated

import typer

from bot.cli.exits import fail
from bot.cli.operating import loaded_settings
from bot.startup.signals import sigterm_interrupts
from bot.tasks import run_to_end


@contextmanager
def _leaving_nothing_if_stopped() -> Iterator[None]:
    try:
        with sigterm_interrupts():
            yield
    except KeyboardInterrupt:
        fail("Stopped early. No partial copy was left.")


def backup(
    file: Annotated[
        Path | None, typer.Argument(help="Default: dated, beside the database.")
    ] = None,
) -> None:
    """Copy the SQLite database to a new file. Safe while the bot runs."""
    from bot.storage.copying import copy_file

    with loaded_settings() as settings, _leaving_nothing_if_stopped():
        if settings.uses_postgres:
            fail("Back up a PostgreSQL database with pg_dump.")
        source = Path(settings.database)
        file = file or source.parent / f"{source.stem}-{datetime.now(UTC):%Y%m%d-%H%M%S}.db"
        run_to_end(copy_file(source, file, repr(time.time())))
        typer.echo(f"Backed up to {file}.")


def restore(file: Annotated[Path, typer.Argument(help="The backup. It is left as it is.")]) -> None:
    """Replace the SQLite database with a backup. Stop the bot first."""
    from bot.startup.restoring import restore

    os.umask(0o077)  # The database holds every hand, so only its owner may read it.
    with loaded_settings() as settings, _leaving_nothing_if_stopped():
        run_to_end(restore(settings, file, typer.echo))


def copy_database(
    source: Annotated[Path, typer.Argument(help="The SQLite file. Stop its bot first.")],
) -> None:
    """Copy a SQLite database into the empty PostgreSQL in BIRDTABLE_DATABASE, and verify it."""
    from bot.storage.transfer import copy_to_postgres

    with loaded_settings() as settings, _leaving_nothing_if_stopped():
        if ":/" in str(source)[2:]:  # This is a URL, whose password must not be printed as a path.
            fail("Name the SQLite file here, and put the URL in BIRDTABLE_DATABASE.")
        if not settings.uses_postgres:
            fail("Set BIRDTABLE_DATABASE to the postgresql:// URL to copy into.")
        counts = run_to_end(copy_to_postgres(source, settings.database))
        typer.echo("Copied and verified: " + ", ".join(f"{n} {name}" for name, n in counts.items()))


def mark_restored() -> None:
    """After pg_restore, and before starting: have the bot redraw its tables and tell players."""
    from bot.storage import transfer

    with loaded_settings() as settings:
        run_to_end(transfer.mark_restored(settings.database))
        typer.echo("Marked as restored. Now start the bot.")
        if settings.uses_postgres:
            typer.echo(
                "It cannot erase again anyone who used /forget-me after the backup was made."
            )
