"""An explanation is a fact or two that the player can check, and only then words."""

from collections.abc import Iterable
from itertools import chain, islice
from typing import Protocol


class Fact(Protocol):
    def words(self) -> str:
        """Return the fact as one short sentence in the reader's language."""


def two_facts(gains: Iterable[Fact], drawbacks: Iterable[Fact]) -> list[Fact]:
    """Pick a move's first gain and its alternative's first drawback.

    If there is no gain or no drawback, both facts come from the other list.
    """
    gains, drawbacks = iter(gains), iter(drawbacks)
    by_kind: dict[type[Fact], Fact] = {}
    for fact in chain(islice(gains, 1), islice(drawbacks, 1), gains, drawbacks):
        by_kind.setdefault(type(fact), fact)
        if len(by_kind) == 2:
            break
    return list(by_kind.values())


def in_words(facts: Iterable[Fact]) -> str:
    return " ".join(fact.words() for fact in facts)
