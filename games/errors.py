"""What can be wrong with a move, a record or a deck. Each message is fit to show a person."""

from pydantic import ValidationError

MAX_FILE_BYTES = 1_000_000


class GameError(ValueError):
    """The base of every refusal made by `games`."""


class MalformedMoveError(GameError):
    """The text is not a move of this game."""


class IllegalMoveError(GameError):
    """A real move that the rules do not allow now."""


class RecordError(GameError):
    """A record that cannot be replayed."""


class NewerRecordError(RecordError):
    """A record of an unknown game or a higher format: not damaged, but not for this version."""


class DeckError(GameError):
    """A deck file that cannot be used."""


def name_field(error: ValidationError) -> str:
    """The first fault, as `start.rows.2: what is wrong`."""
    first = error.errors(include_url=False)[0]
    field = ".".join(str(part) for part in first["loc"])
    cause = first["msg"].removeprefix("Value error, ")
    line = f"{field}: {cause}" if field else cause
    return " ".join(line.split())[:300]
