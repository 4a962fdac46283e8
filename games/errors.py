"""What can be wrong with a move, a record or a deck. Each message is fit to show a person."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:  # The drawing worker imports this module, and has no use for Pydantic.
    from pydantic import ValidationError

MAX_FILE_BYTES = 1_000_000


class GameError(ValueError):
    """Every refusal made by `games` derives from this."""


class MalformedMoveError(GameError):
    """The text is not a move of this game."""


class IllegalMoveError(GameError):
    """The move is well formed, but the rules do not allow it now."""


class RecordError(GameError):
    """The record cannot be replayed."""


class NewerRecordError(RecordError):
    """The record is of an unknown game or a later format, so it needs a newer version."""


class DeckError(GameError):
    """The deck file cannot be used."""


def name_field(error: "ValidationError") -> str:
    """Describe the first fault in the form `start.rows.2: what is wrong`."""
    first = error.errors(include_url=False)[0]
    field = ".".join(str(part) for part in first["loc"])
    cause = first["msg"].removeprefix("Value error, ")
    line = f"{field}: {cause}" if field else cause
    return " ".join(line.split())[:300]
