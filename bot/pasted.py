"""Settings as people paste them: what is tidied, and what is refused rather than misread."""

import os
import re
from pathlib import Path

_QUOTES = ('""', "''", "“”", "‘’")
_POSTGRES = re.compile(r"postgres(ql)?(\+\w+)?://", re.IGNORECASE)
# SQLite would take any of these for a new file's name, which is then printed, password and all.
_NO_PATH = re.compile(
    r"://|:.*@|^(postgres(ql)?|sqlite|file)[:+]|^:memory:$|\b(host|dbname|password|pwd)\s*=",
    re.IGNORECASE,
)
_LEFT_OVER = re.compile(r"""^["'“‘`=$]|["'”’`]$|\s#""")


def unquoted(text: str) -> str:
    """Strip the quotes that `.env` would drop, but that `docker run --env-file` passes on."""
    text = text.strip()
    return text[1:-1].strip() if len(text) > 1 and text[0] + text[-1] in _QUOTES else text


def is_postgres(database: str) -> bool:
    """Return whether this is a PostgreSQL URL, whichever driver it names."""
    return _POSTGRES.match(database) is not None


def database_address(text: str) -> str:
    """Return a PostgreSQL URL or a SQLite path, or raise a ValueError that does not quote it."""
    if is_postgres(text) or is_file(text):
        return text
    if _NO_PATH.search(text):
        raise ValueError("it must be a file's path, or postgresql://user:password@host/name alone")
    if not text.isprintable():
        raise ValueError("it has a hidden character (in .env, put a Windows path in single quotes)")
    if _LEFT_OVER.search(text):
        raise ValueError("it has a stray quote, =, $ or # comment in it")
    os.fsencode(text)  # This raises ValueError if the file system cannot encode the name.
    return str(home_expanded(Path(text)))


def is_file(text: str) -> bool:
    return os.path.isfile(text)  # noqa: PTH113  (Path's raises for a name that is too long)


def home_expanded(path: Path) -> Path:
    return Path(os.path.expanduser(path))  # noqa: PTH111  (Path's raises for an unknown user)
