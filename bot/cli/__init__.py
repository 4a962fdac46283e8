"""The `birdtable` command."""

import typer

from bot.cli.replay import replay

app = typer.Typer(
    help="Play CuBirds and Astrobirdz in Discord.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,  # its tracebacks can show local values, such as the token
)
for command in (replay,):
    app.command()(command)
app.callback()(lambda: None)
