"""Reading TOML within limits that keep it quick. tomllib is quadratic in the parts of a key."""

import re
import tomllib
from typing import Any

from games.errors import DeckError

MAX_KEY_PARTS = 16  # A deck needs three at most.
MAX_SYNTAX = 100_000  # The largest deck needs about a quarter of this.

# An unclosed string matches too, so that nothing is scanned twice. tomllib then refuses it.
_COMMENT_OR_STRING = re.compile(
    r"""
      \# [^\n]*+
    | "{3} (?: [^"\\] | \\. | "(?!"") )*+ "{0,5}
    | '{3} (?: [^'] | '(?!'') )*+ '{0,5}
    | " (?: [^"\\\n] | \\. )*+ "?
    | ' [^'\n]*+ '?
    """,
    re.VERBOSE | re.DOTALL,
)
# A value has one dot at most, and one of these marks parts it from the next value or key.
_LONG_KEY = re.compile(rf"(?:\.[^.=,\n]*+){{{MAX_KEY_PARTS}}}")


def read_toml(text: str) -> dict[str, Any]:
    syntax = _COMMENT_OR_STRING.sub(lambda found: "\n" * found[0].count("\n"), text)
    if long_key := _LONG_KEY.search(syntax):
        line = 1 + syntax.count("\n", 0, long_key.start())
        raise DeckError(f"line {line}: a key has at most {MAX_KEY_PARTS} dotted parts")
    if sum(map(len, syntax.split())) > MAX_SYNTAX:
        raise DeckError(
            f"the file has over {MAX_SYNTAX:,} characters besides comments, strings and spaces"
        )
    return tomllib.loads(text)
