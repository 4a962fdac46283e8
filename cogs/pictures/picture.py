"""A picture that has not been drawn yet."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache, wraps

from games.words import current_language, in_language


@dataclass(frozen=True)  # Slots would make it several times slower to pickle.
class Picture:
    filename: str
    alt: str
    # `draw` is pickled, so it must be a module's function, or a `partial` of one with plain values.
    draw: Callable[[], bytes]
    public: bool = False  # A public picture holds no secret, so messages may share one drawing.
    language: str = field(default_factory=current_language)

    def png(self) -> bytes:
        with in_language(self.language):
            return self.draw()


def draw_all(pictures: Sequence[Picture]) -> list[bytes]:
    return [picture.png() for picture in pictures]


def once_a_language(draw: Callable[[], bytes]) -> Callable[[], bytes]:
    """Cache a picture that depends on nothing but the language."""
    drawn = cache(lambda language: draw())
    return wraps(draw)(lambda: drawn(current_language()))
