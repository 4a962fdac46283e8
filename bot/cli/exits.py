"""Every command reports a failure in the same way."""

import errno
import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout, suppress
from typing import NoReturn, TextIO

import typer


def fail(message: str) -> NoReturn:
    """Print one line on standard error, and exit with status 1."""
    typer.echo(message, err=True)
    raise SystemExit(1)  # No library between here and the top takes this for an error of its own.


@contextmanager
def failing_as(name: str) -> Iterator[None]:
    """End the command if reading or writing `name` fails."""
    try:
        yield
    except BrokenPipeError:
        raise SystemExit(1) from None  # Its reader, such as `head`, has had all that it wants.
    except OSError as error:
        fail(f"{name}: {error.strerror}")
    except UnicodeEncodeError as error:
        code = ord(error.object[error.start])
        fail(f"{name}: its encoding lacks U+{code:04X}. Set PYTHONIOENCODING=utf-8.")


def opened(stream: TextIO | None) -> TextIO:
    """Python has None for a standard stream that was closed when it started."""
    if stream is None:
        raise OSError(errno.EBADF, os.strerror(errno.EBADF))
    return stream


class _Output(io.TextIOBase):
    """Failures are caught at the write, since higher up an OSError could be about anything."""

    def __init__(self, stream: TextIO | None) -> None:
        self._stream = stream

    @property
    def encoding(self) -> str:  # type: ignore[override]
        return self._stream.encoding if self._stream else "utf-8"

    def isatty(self) -> bool:
        return bool(self._stream and self._stream.isatty())

    def fileno(self) -> int:
        return opened(self._stream).fileno()

    def write(self, text: str) -> int:
        with failing_as("standard output"):
            stream = opened(self._stream)
            written = stream.write(text)
            stream.flush()
        return written


@contextmanager
def guarded_output() -> Iterator[None]:
    """Wrap the whole program in this, so that `--help` is covered as well as the commands."""
    try:
        with redirect_stdout(_Output(sys.stdout)):
            yield
    finally:
        for stream in filter(None, (sys.stdout, sys.stderr)):
            try:
                stream.flush()
            except OSError:  # Left open, it would fail again as Python exits, with status 120.
                with suppress(OSError):
                    stream.close()
