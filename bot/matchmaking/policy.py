"""A table that matchmaking has opened, and the names that strangers play under."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import ClassVar

from bot.tables.model import Seat
from bot.tables.policy import Action, Policy
from games.words import tr

# These birds need no translation, and none of them is on a card.
BIRDS = (
    *("Caracara", "Condor", "Dodo", "Emu", "Hoatzin", "Ibis", "Jacana", "Kakapo"),
    *("Kea", "Kiwi", "Kookaburra", "Motmot", "Quetzal", "Takahe", "Tui", "Weka"),
)


@dataclass(frozen=True)
class MatchedPolicy(Policy):
    kind: ClassVar[str] = "matched"
    anywhere: bool = False
    match_id: int | None = None  # A rematch has none, as its players chose each other.

    def refusal(self, action: Action) -> str | None:
        if self.anywhere and action == "turn_hints_off":
            return tr("Hints stay on for everyone in a game between strangers.")
        return None

    @property
    def is_anonymous(self) -> bool:
        return self.anywhere

    def for_rematch(self) -> Policy:
        return replace(self, match_id=None)


def under_bird_names(seats: Sequence[Seat], rng: random.Random) -> list[Seat]:
    """The table never holds their own names, so no message or record can give one away."""
    named = zip(seats, rng.sample(BIRDS, len(seats)), strict=True)
    return [replace(seat, name=bird, handle="", by_dm=True) for seat, bird in named]
