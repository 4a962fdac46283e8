"""The computers' levels, in words and in buttons."""

from collections.abc import Callable

from cogs.game_ui.prompt import in_rows
from cogs.messages.draft import Row, button
from games.computers import LEVELS, Level
from games.words import tr

# Posted buttons name a level by its index here, so add new ones at the end.
LEVEL_NUMBERS: tuple[Level, ...] = ("easy", "medium", "hard", "beginner", "strong")
_IN_A_ROW = 3  # More would wrap raggedly on a phone.


def level_name(level: Level) -> str:
    return {
        "beginner": tr("Beginner"),
        "easy": tr("Easy"),
        "medium": tr("Medium"),
        "strong": tr("Strong"),
        "hard": tr("Hard"),
    }[level]


def computer_name(level: Level) -> str:
    return {
        "beginner": tr("Beginner computer"),
        "easy": tr("Easy computer"),
        "medium": tr("Medium computer"),
        "strong": tr("Strong computer"),
        "hard": tr("Hard computer"),
    }[level]


def level_rows(address_of: Callable[[int], str]) -> list[Row]:
    """Return a button for each level, the weakest first."""
    buttons = [button(level_name(each), address_of(LEVEL_NUMBERS.index(each))) for each in LEVELS]
    return in_rows(buttons, _IN_A_ROW)
