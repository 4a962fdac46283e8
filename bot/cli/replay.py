"""`birdtable replay`, and the reading of records that `suggest` shares."""

import json
import sys
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from typing import Annotated

import typer

from bot.cli.exits import fail
from games.errors import MAX_FILE_BYTES, RecordError
from games.match import Match
from games.records import outcome, read_record

RecordFile = Annotated[
    str, typer.Argument(help="A file with one record, or - for one a line on standard input.")
]


def read_matches(file: str) -> Iterator[Match]:
    """Each record as it arrives. A bad one ends the command."""
    if file != "-":
        try:
            with Path(file).open("rb") as opened:
                content = opened.read(MAX_FILE_BYTES + 1)
        except OSError as error:
            fail(f"{file}: {error.strerror}")
        yield _read(content, file)
        return
    for number in count(1):
        line = sys.stdin.buffer.readline(MAX_FILE_BYTES + 1)
        if not line:
            return
        if line.strip():
            yield _read(line, f"line {number}")


def _read(content: bytes, where: str) -> Match:
    if len(content) > MAX_FILE_BYTES:
        fail(f"{where}: the record is over 1 MB")
    try:
        return read_record(content.decode("utf-8-sig"))
    except UnicodeDecodeError:
        fail(f"{where}: the record is not UTF-8 text")
    except RecordError as error:
        fail(f"{where}: {error}")


def replay(
    file: RecordFile,
    as_json: Annotated[bool, typer.Option("--json", help="Print the position reached.")] = False,
) -> None:
    """Tell a recorded game in words."""
    for match in read_matches(file):
        typer.echo(json.dumps(outcome(match)) if as_json else "\n".join(_story(match)))


def _story(match: Match) -> Iterator[str]:
    game, state = match.game, match.state
    names = [f"Seat {seat}" for seat in range(match.players)]
    yield f"{game.name}, {match.players} players. {game.introduce(match.start)}"
    for event in match.events:
        yield game.narrate(event, names)
    if unfinished := match.moves[len(match.turn_ends()[-1].moves) :]:
        yield f"So far this turn: {', '.join(unfinished)}."
    if state.to_act is None:
        yield game.verdict(state, names)
    else:
        yield f"{names[state.to_act]} is to move."
