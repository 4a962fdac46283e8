"""Compile the hard players' inner loops with Numba, and cache the machine code on disk.

Numba builds the functions and constants that a function uses into its code, but notices changes
only in the function's own file. The cache's folder is therefore named by a digest of everything
that could go into the code, so that an upgrade never runs stale code.
"""

import errno
import hashlib
import os
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from filelock import FileLock
from llvmlite.binding import get_host_cpu_name
from numba.core.registry import cpu_target
from numba.core.runtime.nrt import rtsys

Function = TypeVar("Function", bound=Callable[..., Any])

_ROOT = Path(__file__).parents[1]
_INPUTS = ("games/**/*.py", "data/*.toml")
_FOLDERS_KEPT = 3  # Two versions may share the cache during an upgrade.
# Numba keeps 2 MB for each function that it compiles, until the process ends.
_FUNCTIONS_A_STEP = 15
_CODE, _INDEXES = "*/*.nbc", "*/*.nbi"  # A function has one index, and code for each signature.
_LOCK, _DIGEST = "lock", ".sha256"
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT)


@dataclass
class _Step:
    cached_before: int


class _StepEnded(BaseException):
    """This passes through Numba, which would take an ordinary exception for a typing error."""


_step = ContextVar[_Step | None]("step", default=None)
_cached_functions: list[object] = []


def compiled(function: Function) -> Function:
    """Compile on first use. The function may not allocate: callers pass its scratch arrays in."""
    njit: Any = numba.njit
    config: Any = numba.config
    # Without the runtime (_nrt), passing an array costs no atomic reference count.
    options = {"fastmath": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}
    if folder := _cache_folder():
        config.CACHE_DIR = str(folder)
        # Numba must not fall back on its other folders, whose names hold no digest.
        config.CACHE_LOCATOR_CLASSES = "UserProvidedCacheLocator"
        with suppress(RuntimeError):  # Numba raises this if it cannot cache the function.
            dispatcher = njit(cache=True, **options)(function)
            dispatcher.compile = partial(_load_or_compile, dispatcher.compile, folder)
            _cached_functions.append(function)
            return cast(Function, dispatcher)
    return cast(Function, njit(**options)(function))


def in_steps(work: Callable[[], object]) -> float:
    """Run `work`, but stop it once a few functions have been compiled into the cache.

    Return 1 if nothing had to be, and otherwise the share of the functions that are now there.
    Taking each step in a new process halves the memory that compiling needs.
    """
    _start_runtime()
    folder = _cache_folder()
    if folder is None:
        work()
        return 1.0
    with FileLock(folder / _LOCK):  # Two processes could give different code the same file.
        if _is_damaged(folder):
            _empty(folder)
        step = _Step(_count(folder, _CODE))
        outer = _step.set(step)
        try:
            work()
        except _StepEnded:
            pass
        finally:
            _step.reset(outer)
        _note_digests(folder)
        if _count(folder, _CODE) <= step.cached_before:
            return 1.0
        return min(0.99, _count(folder, _INDEXES) / len(_cached_functions))


def _start_runtime() -> None:
    """Numba builds its runtime at each start. Ours never calls it, and optimising it takes 5 MB."""
    config: Any = numba.config
    context, usual = cpu_target.target_context, config.OPT
    config.OPT = type(usual)(0)
    try:
        rtsys.initialize(context)
    finally:
        config.OPT = usual


def _load_or_compile(attempt: Callable[[Any], Any], folder: Path, signature: Any) -> Any:
    step = _step.get()
    if step and _count(folder, _CODE) >= step.cached_before + _FUNCTIONS_A_STEP:
        raise _StepEnded
    try:
        return attempt(signature)
    except numba.NumbaError:
        raise
    except Exception as error:
        # A damaged file can raise anything. On a full disk the code is compiled, but not saved.
        if not (isinstance(error, OSError) and error.errno in _NO_ROOM):
            _empty(folder)
            if step:
                step.cached_before = _count(folder, _CODE)
        return attempt(signature)


def _is_damaged(folder: Path) -> bool:
    """Check the code against the digests that were noted for it, as damaged code would crash."""
    try:
        noted = ((file, file.with_suffix(_DIGEST)) for file in folder.glob(_CODE))
        return any(note.exists() and note.read_bytes() != _digest(file) for file, note in noted)
    except OSError:
        return True


def _note_digests(folder: Path) -> None:
    with suppress(OSError):  # The disk may be full, and the code is still good to run.
        for file in folder.glob(_CODE):
            if not (note := file.with_suffix(_DIGEST)).exists():
                # Half a digest would make good code look damaged, so it gets its name once whole.
                (draft := note.with_suffix(".new")).write_bytes(_digest(file))
                draft.replace(note)


def _digest(file: Path) -> bytes:
    return hashlib.sha256(file.read_bytes()).digest()


def _empty(folder: Path) -> None:
    for each in folder.glob("*/"):
        shutil.rmtree(each, ignore_errors=True)


def _count(folder: Path, pattern: str) -> int:
    return len(list(folder.glob(pattern)))


@cache
def _cache_folder() -> Path | None:
    """Return this version's folder in the first place that can be written to, if there is one."""
    digest = _digest_of_inputs()
    for place in _cache_places():
        folder = place / "birdtable-compiled" / digest
        try:
            folder.mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=folder).close()
            (folder / _LOCK).open("a+b").close()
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
    machine = os.fsencode(f"{sys.version} {numba.__version__} {get_host_cpu_name()} {_ROOT}")
    inputs = (machine, *(file.read_bytes() for file in files))
    return hashlib.sha256(b"\0".join(inputs)).hexdigest()[:16]


def _remove_least_recently_used(current: Path) -> None:
    with suppress(OSError):  # Another process may be removing the same folders.
        others = [folder for folder in current.parent.iterdir() if folder != current]
        others.sort(key=lambda folder: folder.stat().st_mtime, reverse=True)
        for folder in others[_FOLDERS_KEPT - 1 :]:
            shutil.rmtree(folder, ignore_errors=True)
