"""`birdtable suggest`."""

from typing import Annotated

import typer

from bot.cli.exits import fail
from bot.cli.replay import RecordFile, read_matches
from games.computers import Level, choose


def suggest(
    file: RecordFile,
    level: Annotated[Level, typer.Option(help="Which computer player to ask.")] = "hard",
    seed: Annotated[int, typer.Option(help="The same knowledge and seed give the same move.")] = 0,
) -> None:
    """Print the move that the computer would make for the seat to act."""
    for match, _ in read_matches(file):
        seat = match.state.to_act
        if seat is None:
            fail("the game is over, so there is no move to suggest")
        typer.echo(choose(match.game, match.view(seat), match.events_for(seat), level, seed))
