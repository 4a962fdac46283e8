"""Each game's lessons and rules pages, found by name."""

from collections.abc import Sequence
from typing import NamedTuple, TypeVar

from bot.errors import RefusalError
from cogs.game_ui.lesson import Lesson
from cogs.game_ui.page import Page
from cogs.games.registry import FACES
from cogs.interactions.router import UNKNOWN_BUTTON

T = TypeVar("T")


class Course(NamedTuple):
    number: int  # in posted buttons, so a new game goes at the end of FACES
    game: str
    lessons: Sequence[Lesson]
    pages: Sequence[Page]


COURSES = [
    Course(
        number,
        game,
        FACES[game].lessons(),
        FACES[game].pages(),
    )
    for number, game in enumerate(FACES)
]


def course_for(game: str) -> Course:
    return next(course for course in COURSES if course.game == game)


def numbered(items: Sequence[T], number: int) -> T:
    """The item that a button names. The button may be forged, or from another release."""
    if number >= len(items):
        raise RefusalError(UNKNOWN_BUTTON)
    return items[number]
