"""Who plays whom. Close ratings come first, waiting widens the choice, and blocks forbid a pair."""

from collections.abc import Callable, Container, Sequence
from math import inf

from bot.matchmaking.model import Request
from bot.times import MINUTE

# Two ratings may be this far apart at first, and this much further after each step of waiting.
_FIRST_GAP, _WIDER = 200, 100
_STEPS = 8  # After this many, any rating will do.

Blocked = Container[frozenset[int]]  # Each pair holds two people's ids.


def _step(request: Request) -> float:
    return 15 if request.wanted.is_live else 15 * MINUTE


def _steps_waited(request: Request, now: float) -> int:
    return max(0, int((now - request.made_at) // _step(request)))


def _gap_allowed(request: Request, now: float) -> float:
    steps = _steps_waited(request, now)
    return _FIRST_GAP + _WIDER * steps if steps < _STEPS else inf


def widens_at(request: Request, now: float) -> float:
    steps = _steps_waited(request, now)
    return request.made_at + (steps + 1) * _step(request) if steps < _STEPS else inf


def _may_meet(one: Request, other: Request, blocked: Blocked) -> bool:
    people = frozenset((one.user_id, other.user_id))
    return len(people) == 2 and people not in blocked


def _suit(one: Request, other: Request, now: float) -> bool:
    if one.key in other.apart_from or other.key in one.apart_from:
        return False
    chosen = one.joins == other.id or other.joins == one.id
    allowed = max(_gap_allowed(one, now), _gap_allowed(other, now))
    return chosen or abs(one.rating - other.rating) <= allowed


def in_server(
    request: Request, waiting: Sequence[Request], blocked: Blocked, now: float
) -> list[Request]:
    """Return the request and its opponents, or nobody. `waiting` has the closest ratings first."""
    return _group(request, waiting, lambda a, b: _may_meet(a, b, blocked) and _suit(a, b, now))


def anywhere(request: Request, waiting: Sequence[Request], blocked: Blocked) -> list[Request]:
    """Ratings in different servers cannot be compared, so `waiting` has the oldest first."""
    return _group(request, waiting, lambda a, b: _may_meet(a, b, blocked))


def _group(
    request: Request, waiting: Sequence[Request], fit: Callable[[Request, Request], bool]
) -> list[Request]:
    def filled(group: list[Request], rest: Sequence[Request]) -> list[Request]:
        if len(group) == request.wanted.players:
            return group
        fitting = [each for each in rest if fit(group[-1], each)]
        # The first choice may have blocked all the rest, so the next is tried too.
        tries = (filled([*group, each], fitting[i + 1 :]) for i, each in enumerate(fitting))
        return next(filter(None, tries), [])

    return filled([request], waiting)
