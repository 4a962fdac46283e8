"""Every way in which what is known about a message can change. The publisher applies them."""

from collections.abc import Callable, Container
from dataclasses import replace
from typing import Literal

from bot.publishing.posts import DmState, StateT, TableState, Token
from bot.times import HOUR, MINUTE

Amendment = Callable[[StateT], StateT]

# Waiting for a message is worth while only if its fault is passing. One that Discord has rejected
# is still retried soon, since the next draft may differ.
Failure = Literal["passing", "rejected", "forbidden"]
_QUICK_TRIES = 30
_FREE_DELETIONS = 2  # Anyone may delete a message by mistake, and do it again.
_LONG_LIFE = 10 * MINUTE  # A message deleted at this age was not swept up by a cleaner bot.


def redraw(post: StateT) -> StateT:
    """Have the message delivered again at once."""
    return replace(post, shows="", failures=0, retry_at=0.0)


def post_anew(post: StateT) -> StateT:
    return replace(redraw(post), message_id=None, token=None, sends=post.sends + 1)


def deleted(message_ids: Container[int], now: float) -> Amendment[TableState]:
    def amend(post: TableState) -> TableState:
        if post.message_id not in message_ids:
            return post
        deletions = post.deletions + 1 if now < post.sent_at + _LONG_LIFE else 1
        post = replace(post_anew(post), deletions=deletions)
        if not keeps_being_deleted(post):
            return post
        doubling = 2 ** min(deletions - _FREE_DELETIONS, 10)
        return replace(post, retry_at=now + min(15 * doubling, 6 * HOUR))

    return amend


def keeps_being_deleted(post: TableState) -> bool:
    return post.deletions > _FREE_DELETIONS


def announced(notification_key: str) -> Amendment[StateT]:
    """Note that another message has given its reader this news."""
    return lambda post: replace(post, announced=notification_key)


def buried(turn: int) -> Amendment[TableState]:
    return lambda post: replace(post, buried_on_turn=turn)


def token_renewed(token: Token) -> Amendment[TableState]:
    return lambda post: replace(post, token=token) if post.message_id == token.original_id else post


def dms_refused(now: float) -> Amendment[DmState]:
    return lambda post: DmState(sends=post.sends, refused_at=now)


def dms_work(post: StateT) -> StateT:
    return replace(post, refused_at=None) if isinstance(post, DmState) else post


def channel_lost(post: StateT) -> StateT:
    return replace(post, channel_id=None, message_id=None, token=None, announced="")


def dms_opened(post: DmState) -> DmState:
    return post if post.refused_at is None else DmState(sends=post.sends)


def answered(answer: StateT, replacing: bool) -> Amendment[StateT]:
    """Note that a tap's answer showed it. Unless `replacing`, a stray copy changes nothing."""

    def amend(old: StateT) -> StateT:
        if old.message_id == answer.message_id:
            return _keeping_what_was_seen(
                old, replace(answer, sent_at=old.sent_at, sends=old.sends)
            )
        if replacing or old.message_id is None:
            return replace(answer, sends=old.sends + 1)
        return old

    return amend


def _keeping_what_was_seen(seen: StateT, post: StateT) -> StateT:
    if isinstance(seen, TableState) and isinstance(post, TableState):
        return replace(post, buried_on_turn=seen.buried_on_turn, deletions=seen.deletions)
    return post


def running_late(stuck: bool) -> Amendment[StateT]:
    return lambda post: replace(post, shows="", late=True, stuck=post.stuck or stuck)


def failed(now: float, failure: Failure, news: bool) -> Amendment[StateT]:
    """A passing fault is retried well within a live turn, until it has lasted half an hour."""

    def amend(post: StateT) -> StateT:
        doubling = 2.0 ** min(post.failures, 10)
        if failure == "forbidden" or post.failures >= _QUICK_TRIES:
            wait = min(30 * MINUTE * doubling, 6 * HOUR)
        else:
            wait = min(6 * doubling, MINUTE)
        return replace(
            post,
            shows="",  # It may have arrived, for all that is known.
            failures=post.failures + 1,
            retry_at=now + wait,
            late=news and failure == "passing",
            stuck=news and (failure != "passing" or post.stuck or post.failures > 0),
        )

    return amend


def delivered(before: StateT, after: StateT, now: float) -> Amendment[StateT]:
    """Note a delivery's outcome, keeping what was learnt about the same message while it ran."""

    def amend(latest: StateT) -> StateT:
        if after.message_id != before.message_id:
            post = after
        elif latest.message_id != before.message_id:
            return latest
        else:
            token = latest.token if latest.token != before.token else after.token
            post = _keeping_what_was_seen(latest, replace(after, token=token))
        at = now if latest.late else latest.arrived_late_at
        return replace(post, failures=0, retry_at=0.0, late=False, stuck=False, arrived_late_at=at)

    return amend
