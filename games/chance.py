"""Where the rules get their luck: a generator in play, a record in replay."""

import random
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, Protocol, TypeVar

from games.errors import RecordError

Card = TypeVar("Card")
Outcomes = Mapping[str, tuple[Any, ...]]


class Chance(Protocol):
    def draw(self, occasion: str, cards: Sequence[Card], count: int) -> tuple[Card, ...]:
        """`count` of `cards` in random order. `occasion` is unique within a game."""


class Luck:
    """Fresh chance, remembered for the record. Secure unless given a generator."""

    def __init__(self, rng: random.Random | None = None) -> None:
        self._rng = rng or random.SystemRandom()
        self.outcomes: dict[str, tuple[Any, ...]] = {}

    def draw(self, occasion: str, cards: Sequence[Card], count: int) -> tuple[Card, ...]:
        drawn = self.outcomes[occasion] = tuple(self._rng.sample(cards, count))
        return drawn


class RecordedLuck:
    """Chance as a record tells it, checked against the cards that were really there."""

    def __init__(self, told: Outcomes) -> None:
        self._told = told
        self.outcomes: dict[str, tuple[Any, ...]] = {}

    def draw(self, occasion: str, cards: Sequence[Card], count: int) -> tuple[Card, ...]:
        drawn = self._told.get(occasion)
        if not drawn:
            raise RecordError(f"{occasion} is missing from the record")
        if len(drawn) != count or Counter(drawn) - Counter(cards):
            raise RecordError(
                f"{occasion} is impossible: it must be {count} of the {len(cards)} cards there"
            )
        self.outcomes[occasion] = drawn
        return drawn
