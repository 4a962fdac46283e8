"""Asking a live match's players whether they are there, and judging those who do not answer.

Strangers in a slow match need not answer. They are sent word to see that DMs still reach them.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from bot.matchmaking.model import READY_WITHIN, Ending, Request
from bot.outages import Outage, time_lost
from bot.publishing.posts import PING, MessageStates, dm
from bot.times import MINUTE

_LATEST_NEWS = MINUTE  # A player's minute begins when they are told, but no later than this.
_STALE_AFTER = 3 * MINUTE  # By then, someone who tapped Ready may have gone.
_BLIP, _RETRY, _POLL = 3.0, 10.0, 1.0


class Verdict(NamedTuple):
    """With none of these set, the match is off and nobody is to blame."""

    wait_until: float | None = None
    all_ready: bool = False
    endings: Mapping[int, Ending] | None = None  # These are by the id of the request.


def is_needed(request: Request) -> bool:
    return request.wanted.is_live or request.meets_strangers


def ask(request: Request, now: float) -> Request:
    assert request.pairing
    return replace(request, pairing=replace(request.pairing, asked_at=now))


def notification_key(request: Request) -> str:
    return f"ready {request.pairing.match_id}" if request.pairing and request.is_asked else ""


def verdict(
    group: Sequence[Request],
    posts: Mapping[int, MessageStates],
    outages: Sequence[Outage],
    now: float,
) -> Verdict:
    asked_at = (group[0].pairing and group[0].pairing.asked_at) or 0.0
    silent = [each for each in group if not each.is_ready]
    told_at = {each.id: _told_at(each, posts[each.id]) for each in silent}
    if None in told_at.values() and now < asked_at + _LATEST_NEWS:
        return Verdict(wait_until=now + (_RETRY if now > asked_at + _RETRY else _POLL))
    if not (silent and group[0].wanted.is_live):
        return Verdict(all_ready=now <= asked_at + _STALE_AFTER)
    last_told = max(each or now for each in told_at.values())
    due = min(last_told, asked_at + _LATEST_NEWS) + READY_WITHIN
    if now < due:
        return Verdict(wait_until=due)
    if time_lost(outages, now - _BLIP, now):  # Nobody is asked again while they cannot answer.
        return Verdict(wait_until=now + _RETRY)
    if time_lost(outages, asked_at, now) >= _BLIP:
        return Verdict()
    return Verdict(endings={id: "not_ready" if at else "unreached" for id, at in told_at.items()})


def _told_at(request: Request, posts: MessageStates) -> float | None:
    news, key = (posts[dm(request.user_id)], posts[PING]), notification_key(request)
    return min((each.sent_at for each in news if each.announced == key), default=None)
