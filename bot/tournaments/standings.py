"""Points, tie-breaks and titles, all worked out from the results."""

from collections import defaultdict
from collections.abc import Iterator
from fractions import Fraction
from itertools import permutations
from typing import NamedTuple

from bot.tournaments.model import Tournament

_EVEN = Fraction(1, 2)  # This is the average score at a table of any size.


class Standing(NamedTuple):
    place: int  # Places count from 1, and entrants who tie on everything share one.
    entrant: int
    points: Fraction
    opponents: Fraction  # This is the average of their opponents' points.


def _results(tournament: Tournament) -> Iterator[dict[int, Fraction]]:
    """Yield each counted game's scores. A score is the share of one's opponents that one beat."""
    for _, pairing in tournament.games():
        if pairing.points is not None and not pairing.voided:
            most = 2 * (len(pairing.players) - 1)
            scored = zip(pairing.players, pairing.points, strict=True)
            yield {entrant: Fraction(points, most) for entrant, points in scored}


def _scores(tournament: Tournament) -> defaultdict[int, list[Fraction]]:
    scores = defaultdict[int, list[Fraction]](list)
    for result in _results(tournament):
        for entrant, score in result.items():
            scores[entrant].append(score)
    for each in tournament.rounds:
        if each.bye is not None:
            scores[each.bye].append(Fraction(1))
    return scores


def points(tournament: Tournament) -> defaultdict[int, Fraction]:
    totals = {entrant: sum(scores, Fraction()) for entrant, scores in _scores(tournament).items()}
    return defaultdict(Fraction, totals)


def _strengths(tournament: Tournament) -> dict[int, Fraction]:
    """Return what each entrant is worth as an opponent, so that their absence costs others nothing.

    A round that they missed counts as their average round, or as a draw if that is more.
    """
    strengths, playing = {}, [p.players for p in tournament.undecided.values()]
    for entrant, scores in _scores(tournament).items():
        missed = len(tournament.rounds) - len(scores) - sum(entrant in each for each in playing)
        total = sum(scores, Fraction())
        strengths[entrant] = total + missed * max(_EVEN, total / len(scores))
    return strengths


def standings(tournament: Tournament) -> list[Standing]:
    """Rank by points, then by the games between those who are level, then by opponents' points.

    Opponents are averaged, so that a bye costs nothing. The expelled come last.
    """
    totals, strengths = points(tournament), _strengths(tournament)
    met, lead = defaultdict[int, list[Fraction]](list), defaultdict[int, int](int)
    for result in _results(tournament):
        for own, other in permutations(result, 2):
            met[own].append(strengths[other])
            if totals[own] == totals[other] and not tournament.entrants[other].is_expelled:
                lead[own] += (result[own] > result[other]) - (result[own] < result[other])
    # Someone who has met nobody yet is taken to have met an average player.
    opponents = {
        each: sum(met[each], Fraction()) / len(met[each]) if met[each] else _average(strengths)
        for each in tournament.field
    }

    def rank(each: int) -> tuple[int | Fraction, ...]:
        if tournament.announced_places:
            return (tournament.announced_places[each],)
        return tournament.entrants[each].is_expelled, -totals[each], -lead[each], -opponents[each]

    order = sorted(map(rank, opponents))
    return sorted(
        Standing(order.index(rank(each)) + 1, each, totals[each], opponents[each])
        for each in opponents
    )


def _average(strengths: dict[int, Fraction]) -> Fraction:
    return sum(strengths.values(), Fraction()) / max(1, len(strengths))


def champions(tournament: Tournament) -> list[int]:
    """Return the best of those who may win. There are none unless somebody scored in a game."""
    if tournament.status != "finished" or not any(any(r.values()) for r in _results(tournament)):
        return []
    eligible = [
        s for s in standings(tournament) if s.points and tournament.entrants[s.entrant].may_win
    ]
    return [each.entrant for each in eligible if each.place == eligible[0].place]
