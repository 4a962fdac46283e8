"""Button ids. One names an action and where it applies, and grants nothing.

Posted buttons outlive releases, so an action keeps its name and its numbers for ever.
"""

import re
from typing import NamedTuple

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
