"""Compile the hard players' inner loops with Numba."""

import ast
import hashlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import caching

Function = TypeVar("Function", bound=Callable[..., Any])

_ROOT = Path(__file__).parents[1]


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


@cache
def _imported_by(file: Path) -> set[Path]:
    names: list[str] = []
    for node in ast.walk(ast.parse(file.read_bytes())):
        if isinstance(node, ast.Import):
            names += (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module:
            names += (node.module, *(f"{node.module}.{alias.name}" for alias in node.names))
    paths = (_ROOT.joinpath(*name.split(".")) for name in names if name.startswith("games."))
    files = (file for path in paths for file in (path.with_suffix(".py"), path / "__init__.py"))
    return {file for file in files if file.is_file()}


@cache
def _digest_of_inputs(file: Path) -> bytes:
    """Of this file, all that it imports from `games` however indirectly, and the data's tables."""
    sources, unread = {file}, [file]
    while unread:
        found = _imported_by(unread.pop()) - sources
        sources |= found
        unread += found
    inputs = sorted({*sources, *(_ROOT / "data").glob("*.toml")})
    return hashlib.sha256(b"\0".join(each.read_bytes() for each in inputs)).digest()


class _KeyedOnAllInputs:
    """Numba builds callees and constants into a function, yet checks only its own file."""

    def __init__(self, function: Callable[..., Any], file: str) -> None:
        self._stamp = _digest_of_inputs(Path(file))
        super().__init__(function, file)  # type: ignore[call-arg]

    def get_source_stamp(self) -> bytes:
        return self._stamp


class _InChosenFolder(_KeyedOnAllInputs, caching.UserProvidedCacheLocator):
    pass


class _BesideSource(_KeyedOnAllInputs, caching.InTreeCacheLocator):
    pass


class _InUsersCache(_KeyedOnAllInputs, caching.UserWideCacheLocator):
    pass


# Numba's own three places, in its own order.
numba.config.CACHE_LOCATOR_CLASSES = ",".join(  # type: ignore[attr-defined]
    f"{__name__}.{place.__name__}" for place in (_InChosenFolder, _BesideSource, _InUsersCache)
)
