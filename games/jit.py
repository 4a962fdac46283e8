"""Compile the hard players' inner loops with Numba, and cache the machine code on disk.

Numba builds the functions and constants that a function uses into its code, but notices changes
only in the function's own file. The cache's folder is therefore named by a digest of every file
that could go into the code, so that an upgrade never runs stale code.
"""

import hashlib
import os
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])

_ROOT = Path(__file__).parents[1]
_INPUTS = ("games/**/*.py", "data/*.toml")
_FOLDERS_KEPT = 3  # Two versions may share the cache during an upgrade.


def compiled(function: Function) -> Function:
    """Compile on first use. The function may not allocate: callers pass its scratch arrays in."""
    njit: Any = numba.njit
    config: Any = numba.config
    # Without the runtime (_nrt), passing an array costs no atomic reference count.
    options = {"fastmath": True, "error_model": "numpy", "_nrt": False}
    if folder := _cache_folder():
        config.CACHE_DIR = str(folder)
        # Numba must not fall back on its other folders, whose names hold no digest.
        config.CACHE_LOCATOR_CLASSES = "UserProvidedCacheLocator"
        with suppress(RuntimeError):  # Numba raises this if it cannot cache the function.
            return cast(Function, njit(cache=True, **options)(function))
    return cast(Function, njit(**options)(function))


@cache
def _cache_folder() -> Path | None:
    """Return this version's folder in the first place that can be written to, if there is one."""
    digest = _digest_of_inputs()
    for place in _cache_places():
        folder = place / "birdtable-compiled" / digest
        try:
            folder.mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=folder).close()
            os.utime(folder)
        except OSError:
            continue
        _remove_least_recently_used(folder)
        return folder
    return None


def _cache_places() -> Iterator[Path]:
    if chosen := os.environ.get("NUMBA_CACHE_DIR"):
        yield Path(chosen)
    yield _ROOT / "games" / "__pycache__"
    with suppress(RuntimeError):  # A container's user may have no home folder.
        yield Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")


def _digest_of_inputs() -> str:
    files = sorted(file for pattern in _INPUTS for file in _ROOT.glob(pattern))
    return hashlib.sha256(b"\0".join(file.read_bytes() for file in files)).hexdigest()[:16]


def _remove_least_recently_used(current: Path) -> None:
    with suppress(OSError):  # Another process may be removing the same folders.
        others = [folder for folder in current.parent.iterdir() if folder != current]
        others.sort(key=lambda folder: folder.stat().st_mtime, reverse=True)
        for folder in others[_FOLDERS_KEPT - 1 :]:
            shutil.rmtree(folder, ignore_errors=True)
