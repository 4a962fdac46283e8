"""Asking a live match's players whether they are there, and judging those who do not answer."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from bot.matchmaking.model import READY_WITHIN, Request
from bot.outages import Outage, time_lost
from bot.publishing.posts import PING, MessageStates, dm
from bot.times import MINUTE

_LATEST_NEWS = MINUTE  # A player's minute begins when they are told, but no later than this.
_STALE_AFTER = 3 * MINUTE  # By then, someone who tapped Ready may have gone.
_BLIP, _RETRY = 3.0, 10.0


class Verdict(NamedTuple):
    """With none of these set, the match is off and nobody is to blame."""

    wait_until: float | None = None
    all_ready: bool = False
    absent: Sequence[int] = ()  # These are the ids of requests.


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
    if not silent:
        return Verdict(all_ready=now <= asked_at + _STALE_AFTER)
    told_at = max(_told_at(each, posts[each.id], now) for each in silent)
    due = min(max(told_at, asked_at), asked_at + _LATEST_NEWS) + READY_WITHIN
    if now < due:
        return Verdict(wait_until=due)
    if time_lost(outages, now - _BLIP, now):  # Nobody is asked again while they cannot answer.
        return Verdict(wait_until=now + _RETRY)
    if time_lost(outages, asked_at, now) >= _BLIP:
        return Verdict()
    return Verdict(absent=[each.id for each in silent])


def _told_at(request: Request, posts: MessageStates, now: float) -> float:
    news = posts[dm(request.user_id)], posts[PING]
    key = notification_key(request)
    return min((each.sent_at for each in news if each.announced == key), default=now)
