"""How a result moves ratings."""

from collections.abc import Sequence
from typing import NamedTuple

from openskill.models import PlackettLuce

PROVISIONAL_GAMES = 5
_MODEL = PlackettLuce()


class Rating(NamedTuple):
    mu: float = _MODEL.mu
    sigma: float = _MODEL.sigma
    games: int = 0

    @property
    def shown(self) -> int:
        """On the scale that chess players know. From mu alone, so that a loss never raises it."""
        return round(1500 + 40 * (self.mu - _MODEL.mu))

    @property
    def provisional(self) -> bool:
        return self.games < PROVISIONAL_GAMES


def rate(before: Sequence[Rating], places: Sequence[int]) -> list[Rating]:
    teams = [[_MODEL.rating(rating.mu, rating.sigma)] for rating in before]
    rated = _MODEL.rate(teams, ranks=[float(place) for place in places])
    pairs = zip(before, rated, strict=True)
    return [Rating(new.mu, new.sigma, old.games + 1) for old, (new,) in pairs]
