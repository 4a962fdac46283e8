"""Ready-made pieces of pictures, and the bounded store that keeps them."""

import threading
from collections.abc import Callable, Hashable
from functools import wraps
from typing import ParamSpec

import numpy as np
from cachetools import FIFOCache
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


STORE = FIFOCache[Hashable, Sprite](BUDGET_BYTES, lambda sprite: sprite.weight)
_lock = threading.Lock()


def cached(make: Callable[_Arguments, Sprite]) -> Callable[_Arguments, Sprite]:
    """A sprite is known by its arguments and palette, so its words must come in as arguments."""

    @wraps(make)
    def fetch(*args: _Arguments.args, **kwargs: _Arguments.kwargs) -> Sprite:
        key = (make, current_palette(), args, *kwargs.items())
        try:
            return STORE[key]  # A hit takes no lock, since there are a hundred to a picture.
        except KeyError:
            sprite = make(*args, **kwargs)
        with _lock:
            STORE[key] = sprite
        return sprite

    return fetch
