"""The operator's commands. Each imports what it needs, so that `replay` starts quickly."""

import logging
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

import typer

from bot.cli.exits import fail
from bot.errors import SetupError
from bot.logs import start_logging
from bot.settings import Settings, load_settings
from bot.startup.signals import sigterm_interrupts
from bot.tasks import run_to_end


@contextmanager
def loaded_settings() -> Iterator[Settings]:
    try:
        yield load_settings(warn=lambda line: typer.echo(line, err=True))
    except SetupError as error:
        fail(str(error))


@contextmanager
def _without_warnings() -> Iterator[None]:
    logging.disable(logging.WARNING)
    try:
        yield
    finally:
        logging.disable(logging.NOTSET)


def run() -> None:
    """Run the bot."""
    with loaded_settings() as settings, suppress(KeyboardInterrupt):
        token = settings.require_token()
        from bot.startup.running import run_bot

        start_logging(settings.log_level, token)
        run_bot(settings, token)


def doctor() -> None:
    """Check the settings, database, backups, token and application. Changes nothing."""
    from bot.startup.application import check_endpoint, check_installs, look_up
    from bot.startup.database import require_no_loss
    from bot.startup.doctor import examine, examine_backups

    problems = []

    @contextmanager
    def checking(name: str) -> Iterator[Callable[[str], None]]:
        try:
            yield lambda found: typer.echo(f"ok       {name}: {found}")
        except SetupError as error:
            problems.append(name)
            typer.echo(f"PROBLEM  {name}: {error}")

    with loaded_settings() as settings, _without_warnings():
        with checking("settings") as ok:
            ok(settings.describe_game_options())
        with checking("database") as ok:
            run_to_end(require_no_loss(settings))
            ok(run_to_end(examine(settings.database)))
        if "database" not in problems:
            with checking("backups") as ok:
                ok(examine_backups(settings))
        with checking("token") as ok:
            name, application = run_to_end(look_up(settings.require_token()))
            ok(f"it belongs to {name}")
        if "token" not in problems:
            with checking("installs") as ok:
                ok(check_installs(application))
            with checking("endpoint") as ok:
                url = application.interactions_endpoint_url
                ok(run_to_end(check_endpoint(url, settings.interactions_port)))
    raise typer.Exit(1 if problems else 0)


def compile_searches() -> None:
    """Compile the computer players now, so that no game has to wait for it."""
    from bot.workers.pool import BusyError
    from bot.workers.thinking import Workers, compiling_text

    async def prepare() -> None:
        workers = Workers(1)
        workers.compiled.subscribe(lambda share: typer.echo(compiling_text(share)))
        try:
            await workers.prepare()
        finally:
            await workers.close()

    try:
        with sigterm_interrupts():
            run_to_end(prepare())
    except BusyError:
        fail("Compiling failed: check that this machine has 250 MB of memory free.")
    typer.echo("The computer players are ready.")


def usage() -> None:
    """Show servers, players and games, week by week. It names nobody."""
    from bot.usage import report

    with loaded_settings() as settings:
        typer.echo(run_to_end(report(settings, time.time())))
