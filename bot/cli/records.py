"""`birdtable replay` and `birdtable suggest`, which both read records of games."""

import json
import sys
from collections.abc import Iterator
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Annotated, Literal

import typer
from pydantic import BaseModel, NonNegativeInt, ValidationError

from bot.cli.exits import fail, failing_as, opened
from games.computers import Level, choose
from games.errors import MAX_FILE_BYTES, RecordError
from games.match import Match
from games.records import outcome, read_record
from games.words import listed

NAME_LENGTH = 40

RecordFile = Annotated[
    str, typer.Argument(help="A file with one record, or - for one a line on standard input.")
]


class _Players(BaseModel):
    players: list[str]


class _Result(BaseModel):
    winners: list[NonNegativeInt]
    ending: Literal["played", "forfeit", "time_limit"]


class _Noted(BaseModel):
    result: _Result


def read_matches(file: str) -> Iterator[tuple[Match, str]]:
    """Yield each record as it arrives, with its text. A bad record ends the command."""
    if file != "-":
        with failing_as(file), Path(file).open("rb") as source:
            content = source.read(MAX_FILE_BYTES + 1)
        yield _read(content, file)
        return
    for number in count(1):
        with failing_as("standard input"):
            line = opened(sys.stdin).buffer.readline(MAX_FILE_BYTES + 1)
        if not line:
            return
        if line.strip():
            yield _read(line, f"line {number}")


def _read(content: bytes, where: str) -> tuple[Match, str]:
    if len(content) > MAX_FILE_BYTES:
        fail(f"{where}: the record is over 1 MB")
    try:
        text = content.decode("utf-8-sig")
        return read_record(text), text
    except UnicodeDecodeError:
        fail(f"{where}: the record is not UTF-8 text")
    except RecordError as error:
        fail(f"{where}: {error}")


def replay(
    file: RecordFile,
    as_json: Annotated[bool, typer.Option("--json", help="Print the position reached.")] = False,
) -> None:
    """Tell a recorded game in words."""
    for match, text in read_matches(file):
        typer.echo(json.dumps(outcome(match)) if as_json else "\n".join(_story(match, text)))


def _names(text: str, players: int) -> list[str]:
    """Return the record's names, without control characters. A malformed list is ignored."""
    given = [""] * players
    with suppress(ValidationError):
        if len(noted := _Players.model_validate_json(text).players) == players:
            given = noted
    plain = ("".join(filter(str.isprintable, " ".join(name.split()))).strip() for name in given)
    return [name[:NAME_LENGTH] or f"Seat {seat}" for seat, name in enumerate(plain)]


def _result(text: str, names: list[str]) -> str | None:
    """Say who won at the table. This can differ from the cards, as a player who left cannot win."""
    try:
        result = _Noted.model_validate_json(text).result
    except ValidationError:
        return None
    if not result.winners or max(result.winners) >= len(names):
        return None
    who = listed(names[seat] for seat in sorted(set(result.winners)))
    how = {"played": "", "forfeit": " by forfeit", "time_limit": " at the time limit"}
    return f"Result at the table: {who} won{how[result.ending]}."


def _story(match: Match, text: str) -> Iterator[str]:
    game, state = match.game, match.state
    names = _names(text, match.players)
    yield f"{game.name}, {match.players} players. {game.introduce(match.start)}"
    for event in match.events:
        yield game.narrate(event, names)
    if unfinished := match.moves[len(match.turn_ends()[-1].moves) :]:
        yield f"So far this turn: {', '.join(unfinished)}."
    result = _result(text, names)
    if state.to_act is None:
        yield game.verdict(state, names)
    elif not result:
        yield f"{names[state.to_act]} is to move."
    if result:
        yield result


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
