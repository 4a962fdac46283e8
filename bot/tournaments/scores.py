"""The standings, which are always worked out from the results."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from bot.tournaments.model import WIN, Tournament


class Standing(NamedTuple):
    place: int  # from 1, and shared by those whom nothing separates
    entrant: int
    points: int
    opponents: int  # the sum of their opponents' points


def _results(tournament: Tournament) -> Iterator[tuple[int, int, int]]:
    """Each decided game from both sides: an entrant, their opponent, and what they scored."""
    for each in tournament.rounds:
        for pairing in each.pairings:
            if pairing.points is not None:
                yield from zip(pairing.players, pairing.players[::-1], pairing.points, strict=True)


def points(tournament: Tournament) -> Counter[int]:
    totals: Counter[int] = Counter()
    for entrant, _, scored in _results(tournament):
        totals[entrant] += scored
    for each in tournament.rounds:
        if each.bye is not None:
            totals[each.bye] += WIN
    return totals


def _expelled(tournament: Tournament, entrant: int) -> bool:
    return tournament.entrants[entrant].out in ("removed", "barred")


def standings(tournament: Tournament) -> list[Standing]:
    """By points, then opponents' points, then the points of those beaten. The expelled are last."""
    totals, met, beaten = points(tournament), Counter[int](), Counter[int]()
    for entrant, opponent, scored in _results(tournament):
        met[entrant] += totals[opponent]
        beaten[entrant] += scored * totals[opponent]
    keys = {
        each: (_expelled(tournament, each), -totals[each], -met[each], -beaten[each])
        for each in tournament.field
    }
    order = sorted(keys.values())
    return sorted(
        Standing(order.index(key) + 1, each, totals[each], met[each]) for each, key in keys.items()
    )


def champions(tournament: Tournament) -> list[int]:
    """Nobody, unless it is finished and somebody won or drew a game."""
    if tournament.status != "finished" or not any(scored for *_, scored in _results(tournament)):
        return []
    first = (each for each in standings(tournament) if each.place == 1 and each.points)
    return [each.entrant for each in first if not _expelled(tournament, each.entrant)]
