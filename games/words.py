"""Small pieces of English that every narration needs."""

from collections.abc import Iterable


def counted(count: int, noun: str, plural: str | None = None) -> str:
    return f"{count} {noun if count == 1 else plural or noun + 's'}"


def listed(items: Iterable[str], joiner: str = "and") -> str:
    *rest, last = items
    return f"{', '.join(rest)} {joiner} {last}" if rest else last
