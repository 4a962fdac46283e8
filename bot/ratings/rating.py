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
        """Return the rating on a chess scale. It uses mu alone, so that a loss never raises it."""
        return round(1500 + 40 * (self.mu - _MODEL.mu))

    @property
    def provisional(self) -> bool:
        return self.games < PROVISIONAL_GAMES


def rate(before: Sequence[Rating], places: Sequence[int]) -> list[Rating]:
    teams = [[_MODEL.rating(rating.mu, rating.sigma)] for rating in before]
    rated = _MODEL.rate(teams, ranks=[float(place) for place in places])
    pairs = zip(before, rated, strict=True)
    return [Rating(new.mu, new.sigma, old.games + 1) for old, (new,) in pairs]


class Placing(NamedTuple):
    """A placing holds all that a player's new rating depends on in one game."""

    place: int
    gone: bool = False  # The player left, or was away at the end.
    early: bool = False  # The game was too short for anyone to gain from it.


def settle(before: Sequence[Rating], placings: Sequence[Placing]) -> list[Rating]:
    """Rate a game so that a player who left loses as if last, and nobody gains from a short one."""
    everyone = [each.place for each in placings]
    by_place = rate(before, everyone) if len(before) > 1 else before
    after = []
    for index, (old, placing) in enumerate(zip(before, placings, strict=True)):
        if not placing.gone:
            after.append(old._replace(games=old.games + 1) if placing.early else by_place[index])
            continue
        # A player whose result is the game's only one loses to an imagined equal.
        others = [each for i, each in enumerate(before) if i != index] or [old]
        theirs = [each for i, each in enumerate(everyone) if i != index] or [0]
        after.append(rate([old, *others], [max(theirs) + 1, *theirs])[0])
    return after
