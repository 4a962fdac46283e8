"""Pairing a round, as the cheapest way to match everyone up."""

import random
from collections import Counter
from itertools import combinations

from bot.tournaments.model import Pairing, Round, Tournament
from bot.tournaments.scores import points

# Each cost outweighs all of those below it in a whole round.
_REPEAT, _SCORE_GAP, _CHANCE = 10**9, 10**4, 100


def pair(tournament: Tournament, rng: random.Random) -> Round:
    """The fewest repeated games, then the closest scores. A bye goes to one who has had fewest."""
    import rustworkx  # it brings in numpy, which a bot with no tournaments has no use for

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
    dearest = max(graph.edges()) + 1
    matching = rustworkx.max_weight_matching(graph, True, lambda each: dearest - each)
    matched = [sorted(e for e in (graph[a], graph[b]) if e is not None) for a, b in matching]
    games = sorted((each for each in matched if len(each) == 2), key=lambda each: each[0])
    games.sort(key=lambda each: -totals[each[0]] - totals[each[1]])
    bye = next((each[0] for each in matched if len(each) == 1), None)
    return Round(tuple(Pairing((a, b)) for a, b in games), bye)
