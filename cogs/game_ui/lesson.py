"""A lesson: a prepared record, and the moves that the learner is led through from there."""

import json
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

from cogs.pictures.picture import Picture
from games.chance import RecordedLuck
from games.match import Match
from games.records import FORMAT, read_record

LEARNER = 0  # The tutor has the other seat.


class Step(NamedTuple):
    task: str
    move: str
    correction: str  # This is shown after a wrong tap, and says exactly what to tap instead.
    replies: tuple[str, ...] = ()  # The tutor makes these moves in reply.


class Lesson(NamedTuple):
    title: str
    record: Mapping[str, Any]
    steps: Sequence[Step]
    summary: str

    def after(self, steps: int) -> Match:
        """Return the game after that many steps. Its draws are recorded, so it never varies."""
        match = read_record(json.dumps({"format": FORMAT, **self.record}))
        luck = RecordedLuck(match.game.read(self.record)[1])
        for step in self.steps[:steps]:
            for move in (step.move, *step.replies):
                match = match.play(move, luck)
        return match


class Page(NamedTuple):
    title: str
    text: str
    picture: Picture | None = None


def scene(draw: Callable[[Any], bytes], lesson: Lesson, steps: int, alt: str) -> Picture:
    """Picture a lesson after that many steps, so that the rules show real positions."""
    return Picture("example.png", alt, partial(draw, lesson.after(steps).view(LEARNER)))
