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
        """Return `count` of `cards` in random order. `occasion` names this draw within the game."""


class Luck:
    """This draws at random and notes each outcome. It is secure unless given a generator."""

    def __init__(self, rng: random.Random | None = None) -> None:
        self._rng = rng or random.SystemRandom()
        self.outcomes: dict[str, tuple[Any, ...]] = {}

    def draw(self, occasion: str, cards: Sequence[Card], count: int) -> tuple[Card, ...]:
        drawn = self.outcomes[occasion] = tuple(self._rng.sample(cards, count))
        return drawn


class RecordedLuck:
    """This replays a record's draws, and checks each against the cards that were there."""

    def __init__(self, recorded: Outcomes) -> None:
        self._recorded = recorded
        self.outcomes: dict[str, tuple[Any, ...]] = {}

    def draw(self, occasion: str, cards: Sequence[Card], count: int) -> tuple[Card, ...]:
        drawn = self._recorded.get(occasion)
        if not drawn:
            raise RecordError(f"{occasion} is missing from the record")
        if len(drawn) != count or Counter(drawn) - Counter(cards):
            raise RecordError(
                f"{occasion} is impossible: it must be {count} of the {len(cards)} cards there"
            )
        self.outcomes[occasion] = drawn
        return drawn
