"""A page of a game's rules."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from cogs.game_ui.lesson import LEARNER, Lesson
from cogs.pictures.picture import Picture


class Page(NamedTuple):
    title: str
    text: str
    picture: Picture | None = None


def scene(draw: Callable[[Any], bytes], lesson: Lesson, steps: int, alt: str) -> Picture:
    """A picture of a lesson after that many steps, so that the rules show real positions."""
    return Picture("example.png", alt, partial(draw, lesson.after(steps).view(LEARNER)))
