"""Button ids. One names an action and where it applies, and grants nothing.

Posted buttons outlive releases, so an action keeps its name and its numbers for ever.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple, TypeVar

from bot.errors import UnknownButtonError

T = TypeVar("T")
_FORM = re.compile(r"bt:([a-z-]{1,20})((?::[0-9]{1,19}){0,12})")
_LARGEST = 2**63 - 1


class Address(NamedTuple):
    action: str
    numbers: tuple[int, ...]


def address(action: str, *numbers: int) -> str:
    return ":".join(["bt", action, *map(str, numbers)])


def parse_address(custom_id: str) -> Address | None:
    found = _FORM.fullmatch(custom_id)
    if found is None:
        return None
    numbers = tuple(map(int, found[2].split(":")[1:]))
    return Address(found[1], numbers) if max(numbers, default=0) <= _LARGEST else None


def numbered(items: Sequence[T], number: int) -> T:
    """The item that a button names. The button may be forged, or from another release."""
    if number >= len(items):
        raise UnknownButtonError
    return items[number]
