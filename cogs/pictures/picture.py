"""A picture that has not been drawn yet."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache, partial, wraps

from games.words import current_language, in_language


@dataclass(frozen=True, slots=True, repr=False)
class Picture:
    filename: str
    alt: str
    # A module's function, or a `partial` of one with plain values: it goes to another process.
    draw: Callable[[], bytes]
    public: bool = False  # drawn from what anyone may see, so messages may share one drawing
    language: str = field(default_factory=current_language)

    def __repr__(self) -> str:
        return repr((self.filename, self.alt, self.source))

    @property
    def source(self) -> str:
        """All that it is drawn from, so two pictures with one source are the same."""
        call = partial(self.draw)  # which unwraps a partial
        name = f"{call.func.__module__}.{call.func.__name__}"
        return repr((name, call.args, call.keywords, self.language))

    def png(self) -> bytes:
        with in_language(self.language):
            return self.draw()


def once_a_language(draw: Callable[[], bytes]) -> Callable[[], bytes]:
    """Keep a picture that changes only with its words."""
    drawn = cache(lambda language: draw())
    return wraps(draw)(lambda: drawn(current_language()))
