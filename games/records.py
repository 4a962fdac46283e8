"""Records: a start, every outcome of chance, and the moves, as JSON."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from games.base import AnyGame, Position
from games.chance import Outcomes, RecordedLuck
from games.errors import MAX_FILE_BYTES, GameError, NewerRecordError, RecordError, name_field
from games.match import Match
from games.registry import GAMES
from games.words import ENGLISH, in_language

FORMAT = 1


def _known_format(value: object) -> object:
    if type(value) is not int or value != FORMAT:
        raise ValueError(f"this version of Birdtable reads format {FORMAT}")
    return value


class _Envelope(BaseModel):
    model_config = ConfigDict(extra="allow", strict=True)

    format: Annotated[Literal[1], BeforeValidator(_known_format)]
    game: str
    moves: list[Annotated[str, Field(max_length=100)]]


@in_language(ENGLISH)
def read_record(
    text: str, games: Mapping[str, AnyGame] = GAMES, known: Match | None = None
) -> Match:
    """Replay a record, or raise a RecordError, in English, that names the field or the move.

    If the record continues a `known` match, only the later moves are replayed.
    """
    if len(text) > MAX_FILE_BYTES:
        raise RecordError("the record is over 1 MB")
    try:
        envelope = _Envelope.model_validate_json(text)
        if envelope.game not in games:
            raise NewerRecordError(f"game: must be {' or '.join(games)}")
        game = games[envelope.game]
        start, recorded = game.read(envelope.model_extra or {})
    except ValidationError as error:
        first = error.errors()[0]
        newer = (
            first["loc"] == ("format",) and type(first["input"]) is int and first["input"] > FORMAT
        )
        raise (NewerRecordError if newer else RecordError)(name_field(error)) from None
    match, chance = Match.at(game, start), RecordedLuck(recorded)
    if known and _continues(known, start, envelope.moves, recorded):
        match = known
    done = len(match.moves)
    for number, move in enumerate(envelope.moves[done:], done + 1):
        try:
            match = match.play(match.parse(move), chance)
        except GameError as error:
            raise RecordError(f"move {number} ({move!r}): {error}") from None
    return match


def _continues(known: Match, start: Position, moves: Sequence[str], luck: Outcomes) -> bool:
    same_luck = all(luck.get(occasion) == drawn for occasion, drawn in known.outcomes.items())
    return same_luck and known.start == start and tuple(moves[: len(known.moves)]) == known.moves


def write_record(match: Match) -> dict[str, Any]:
    own_keys = match.game.write(match.start, match.outcomes)
    return {"format": FORMAT, "game": match.game.id, **own_keys, "moves": list(match.moves)}


def outcome(match: Match) -> dict[str, Any]:
    """Return the position reached, as `birdtable replay --json` prints it."""
    return {
        "to_act": match.state.to_act,
        "legal": sorted(match.legal),
        "winners": list(match.state.winners),
        **match.game.outcome(match.state),
    }
