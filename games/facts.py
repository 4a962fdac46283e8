"""A move is explained by one or two facts that the player can check."""

from collections.abc import Callable, Iterable
from functools import partial
from itertools import chain, islice
from typing import NamedTuple, ParamSpec

P = ParamSpec("P")


class Fact(NamedTuple):
    kind: Callable[..., "Fact"]  # This is the function that made the fact.
    words: partial[str]  # This gives one short sentence in the reader's language.


def fact(sentence: Callable[P, str]) -> Callable[P, Fact]:
    """Turn a function that writes a sentence into one that makes a fact, to be worded later."""

    def kind(*values: P.args, **named: P.kwargs) -> Fact:
        return Fact(kind, partial(sentence, *values, **named))

    return kind


class Reasons(NamedTuple):
    """What a move gains, and what its alternative would cost. The most telling come first."""

    gains: Iterable[Fact]
    drawbacks: Iterable[Fact]


def two_facts(reasons: Reasons, opposed: Reasons | None = None) -> list[Fact]:
    """Pick a move's first gain and its alternative's first drawback, or else a second gain.

    `opposed` are the reasons for the alternative. A kind of fact that both moves can claim does not
    tell them apart, and is left out.
    """
    shared = {each.kind for each in chain(*opposed or ())}
    gains, drawbacks = ((each for each in found if each.kind not in shared) for found in reasons)
    by_kind: dict[object, Fact] = {}
    for found in chain(islice(gains, 1), islice(drawbacks, 1), gains):
        by_kind.setdefault(found.kind, found)
        if len(by_kind) == 2:
            break
    return list(by_kind.values())
