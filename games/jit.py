"""Compile the hard players' inner loops with Numba."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])


def compiled(function: Function) -> Function:
    """Compile on first use. The function may not allocate: callers pass its scratch arrays in."""
    njit: Any = numba.njit
    # Without the runtime (_nrt), passing an array costs no atomic reference count.
    options = {"fastmath": True, "error_model": "numpy", "_nrt": False}
    try:
        return cast(Function, njit(cache=True, **options)(function))
    except RuntimeError:
        # Nowhere to write a cache, as in a read-only container: compile at every start.
        return cast(Function, njit(**options)(function))
