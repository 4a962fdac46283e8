"""What a message should show, and making it so by an edit, a new message or a deletion."""

from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from typing import NamedTuple

import discord

from bot.publishing.amendments import Failure
from bot.publishing.posts import AnySlot, HandState, MessageState, StateT, Token
from bot.publishing.publisher import UndeliveredError
from bot.tasks import Tasks
from cogs.delivery.forms import Forms, Way
from cogs.delivery.overload import Overload
from cogs.delivery.refusals import ARCHIVED, EDIT_CAP, MESSAGE_GONE, is_lasting, is_unusual
from cogs.delivery.renderer import Rendered
from cogs.delivery.transport import EDITABLE_FOR, NETWORK_ERRORS, SILENT, Transport
from cogs.messages.draft import Draft, digest


class DesiredMessage(NamedTuple):
    draft: Draft | None  # None means that there should be no message at all.
    # Each new key takes a new message, since an edit notifies nobody.
    notification_key: str = ""
    repost: bool = True  # If it cannot be edited, it is posted afresh.
    urgent: bool = False  # Its reader has a move to make in it, so even an edit does not wait.
    following: bool = False  # It is a hand that shows each turn as it comes.
    explains_to: int | None = None  # It is a ping that tells this seat about its closed DMs.

    @property
    def key(self) -> str:
        """The key is short, and changes whenever the message would."""
        return f"{self.draft.key} {self.notification_key}" if self.draft else "nothing"

    def is_news(self, post: MessageState) -> bool:
        return self.draft is not None and self.notification_key not in ("", post.announced)

    def can_wait(self, post: MessageState) -> bool:
        is_edit = self.draft is not None and post.message_id is not None and not self.is_news(post)
        return is_edit and not self.urgent


NO_MESSAGE = DesiredMessage(None)


def shows(post: StateT, desired: DesiredMessage) -> StateT:
    """Return the post, noting that it now shows what was desired."""
    if isinstance(post, HandState):
        return replace(post, shows=desired.key, following=desired.following)
    return replace(post, shows=desired.key)


@contextmanager
def as_undelivered() -> Iterator[None]:
    """Turn Discord's failures into the error that the publisher retries."""
    try:
        yield
    except discord.HTTPException as error:
        failure: Failure = "forbidden" if error.status in (401, 403) else "rejected"
        if not is_lasting(error) or error.code == EDIT_CAP:
            failure = "passing"
        cause = f"Discord answered {error.status}, code {error.code}"
        raise UndeliveredError(cause, failure) from None
    except NETWORK_ERRORS as error:
        raise UndeliveredError(type(error).__name__) from None


@dataclass(frozen=True)
class Sender:
    transport: Transport
    forms: Forms
    overload: Overload
    now: Callable[[], float]
    _tidying: Tasks = field(default_factory=Tasks)

    async def close(self) -> None:
        await self._tidying.cancel(after=3.0)

    def is_queueing(self) -> bool:
        return self.transport.budget.has_queue

    async def give_way(self, post: MessageState) -> None:
        """An edit waits while new messages need the calls, or taps need the CPU."""
        if not post.live_token(self.now()):
            await self.transport.budget.wait_for_slack()
        await self.overload.wait_for_cpu()

    async def show(
        self,
        subject_id: int,
        slot: AnySlot,
        post: StateT,
        desired: DesiredMessage,
        afresh: bool = False,
    ) -> StateT:
        if desired.draft is None:
            self.remove(post)
            return replace(post, message_id=None, token=None, announced="")
        news = desired.is_news(post)
        if not news and not afresh:
            edited = await self.edit(post, desired.draft, last_resort=not desired.repost)
            if edited or not desired.repost:
                return edited or post
        nonce = digest(subject_id, slot.role, slot.user_id, desired.key, post.sends)
        sent = await self._send(post, desired.draft, nonce, 0 if news else SILENT)
        self.remove(post)
        return replace(sent, announced=desired.notification_key)

    async def _send(self, post: StateT, draft: Draft, nonce: str, flags: int = 0) -> StateT:
        send = partial(self.transport.send, post, nonce=nonce, flags=flags)
        return await self.forms.attempt(Way("a new message", post.channel_id or 0), draft, send)

    async def edit(
        self,
        post: StateT,
        draft: Draft,
        by_channel: bool = True,
        however_old: bool = False,
        last_resort: bool = False,
        private: bool = False,
    ) -> StateT | None:
        """Return the post after the edit, or None if it has to be sent afresh.

        As a `last_resort`, it is tried however old, and a refusal is raised so that it is retried.
        """
        channel_id, message_id = post.channel_id, post.message_id
        if channel_id is None or message_id is None:
            return None
        ways: list[tuple[Way, Callable[[Rendered], Awaitable[object]], StateT]] = []
        if token := post.live_token(self.now()):  # A token is free, so it goes first.
            by_token = partial(self.transport.edit_by_token, token, message_id)
            ways.append((Way("an edit by token", channel_id, private), by_token, post))
        if by_channel and (however_old or last_resort or self.now() - post.sent_at < EDITABLE_FOR):
            edit = partial(self.transport.edit, channel_id, message_id)
            ways.append((Way("an edit", channel_id), edit, replace(post, token=None)))
        for way, call, after in ways:
            is_last = last_resort and way == ways[-1][0]
            try:
                if is_last or not self.forms.is_hopeless(way):
                    await self.forms.attempt(way, draft, call)
                    return after
            except discord.HTTPException as error:
                if not is_lasting(error):
                    raise
                if is_last and (is_unusual(error) or error.code == EDIT_CAP):
                    with as_undelivered():  # This says nothing about new messages there.
                        raise
                if error.code in (MESSAGE_GONE, ARCHIVED):  # A new message reopens a thread.
                    break
        return None

    async def follow_up(self, channel_id: int, token: Token, draft: Draft) -> int:
        """Post for all to see, through a press that was made in that channel."""
        send = partial(self.transport.follow_up, token, flags=0)
        return await self.forms.attempt(Way("a follow-up", channel_id), draft, send)

    async def post(self, channel_id: int, draft: Draft, *about: object) -> MessageState:
        """Send a message. Another that is `about` the same, within minutes, is not posted again."""
        return await self._send(MessageState(channel_id), draft, digest(*about))

    def remove(self, post: MessageState, by_channel: bool = True) -> None:
        """Delete it in the background, since a delivery is done once the new message is there."""
        if post.message_id is not None:
            self._tidying.spawn(self.transport.delete(post, by_channel))
