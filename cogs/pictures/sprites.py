"""Ready-made pieces of pictures, and the bounded store that keeps them."""

import threading
from collections.abc import Callable, Hashable
from functools import wraps
from typing import ParamSpec

import numpy as np
from numpy.typing import NDArray

from cogs.pictures.palette import Pixels, current_palette

_Arguments = ParamSpec("_Arguments")

BUDGET_BYTES = 6_000_000
_OVERHEAD_BYTES = 600  # A sprite's key and objects take this much, besides its pixels.


class Sprite:
    """Pixels in one palette, whose edges are already blended with a background colour."""

    def __init__(self, pixels: Pixels, mask: NDArray[np.bool_] | None = None) -> None:
        self.pixels, self.mask = pixels, mask
        self.height: int = pixels.shape[0]
        self.width: int = pixels.shape[1]
        self.weight = pixels.size * (1 if mask is None else 2) + _OVERHEAD_BYTES


class SpriteStore:
    """Keeps sprites within a budget of bytes, dropping the oldest first.

    A sprite is known by its arguments and palette, so its words must come in as arguments.
    A hit takes no lock and reorders nothing: there are a hundred of them to a picture.
    """

    def __init__(self, budget: int) -> None:
        self.weight = 0
        self._budget = budget
        self._sprites: dict[Hashable, Sprite] = {}
        self._lock = threading.Lock()

    def cached(self, make: Callable[_Arguments, Sprite]) -> Callable[_Arguments, Sprite]:
        @wraps(make)
        def fetch(*args: _Arguments.args, **kwargs: _Arguments.kwargs) -> Sprite:
            key = (make, current_palette(), args, *kwargs.items())
            return self._sprites.get(key) or self._keep(key, make(*args, **kwargs))

        return fetch

    def _keep(self, key: Hashable, sprite: Sprite) -> Sprite:
        with self._lock:
            if key not in self._sprites:
                self._sprites[key] = sprite
                self.weight += sprite.weight
            while self.weight > self._budget:
                self.weight -= self._sprites.pop(next(iter(self._sprites))).weight
        return sprite


STORE = SpriteStore(BUDGET_BYTES)
cached = STORE.cached
