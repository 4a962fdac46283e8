"""A picture that has not been drawn yet."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache, wraps

from games.words import current_language, in_language


@dataclass(frozen=True)  # with slots, it would be several times slower to pickle
class Picture:
    filename: str
    alt: str
    # A module's function, or a `partial` of one with plain values: it goes to another process.
    draw: Callable[[], bytes]
    public: bool = False  # drawn from what anyone may see, so messages may share one drawing
    language: str = field(default_factory=current_language)

    def png(self) -> bytes:
        with in_language(self.language):
            return self.draw()


def draw_all(pictures: Sequence[Picture]) -> list[bytes]:
    return [picture.png() for picture in pictures]


def once_a_language(draw: Callable[[], bytes]) -> Callable[[], bytes]:
    """Keep a picture that changes only with its words."""
    drawn = cache(lambda language: draw())
    return wraps(draw)(lambda: drawn(current_language()))
