"""The Swiss system: standings worked out from the results, and each round's pairings."""

import random
from collections import Counter
from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

from bot.tournaments.model import WIN, Pairing, Round, Tournament

# Each cost outweighs all of those below it in a whole round.
_REPEAT, _SCORE_GAP, _CHANCE = 10**9, 10**4, 100


class Standing(NamedTuple):
    place: int  # Places count from 1, and entrants who tie on everything share one.
    entrant: int
    points: int
    opponents: int  # This is the sum of their opponents' points.


def _results(tournament: Tournament) -> Iterator[tuple[int, int, int]]:
    """Yield each decided game from both sides, as an entrant, their opponent and their score."""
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
    """Rank by points, then opponents' points, then beaten opponents'. The expelled come last."""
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
    """Return the winners. There are none unless it is finished and somebody scored in a game."""
    if tournament.status != "finished" or not any(scored for *_, scored in _results(tournament)):
        return []
    first = (each for each in standings(tournament) if each.place == 1 and each.points)
    return [each.entrant for each in first if not _expelled(tournament, each.entrant)]


def pair(tournament: Tournament, rng: random.Random) -> Round:
    """Pair for the fewest repeated games, then the closest scores. Byes are spread evenly."""
    import rustworkx  # It loads numpy, which a bot with no tournaments does not need.

    active, totals = tournament.active, points(tournament)
    met = Counter(frozenset(p.players) for each in tournament.rounds for p in each.pairings)

    def cost(repeats: int, gap: int) -> int:
        return _REPEAT * repeats + _SCORE_GAP * gap**2 + rng.randrange(_CHANCE)

    graph: rustworkx.PyGraph[int | None, int] = rustworkx.PyGraph()
    nodes = {entrant: graph.add_node(entrant) for entrant in active}
    for a, b in combinations(active, 2):
        graph.add_edge(nodes[a], nodes[b], cost(met[frozenset((a, b))], totals[a] - totals[b]))
    if len(active) % 2:
        byes = Counter(each.bye for each in tournament.rounds)
        fewest, nobody = min(byes[each] for each in active), graph.add_node(None)
        for entrant in (each for each in active if byes[each] == fewest):
            graph.add_edge(nodes[entrant], nobody, cost(0, totals[entrant] + 1))
    highest_cost = max(graph.edges()) + 1
    matching = rustworkx.max_weight_matching(graph, True, lambda each: highest_cost - each)
    matched = [sorted(e for e in (graph[a], graph[b]) if e is not None) for a, b in matching]
    games = sorted((each for each in matched if len(each) == 2), key=lambda each: each[0])
    games.sort(key=lambda each: -totals[each[0]] - totals[each[1]])
    bye = next((each[0] for each in matched if len(each) == 1), None)
    return Round(tuple(Pairing((a, b)) for a, b in games), bye)
