"""Making one message show what is wanted: by an edit, a new message, or a deletion."""

from dataclasses import replace

from bot.publishing.pressure import Pressure
from bot.tables.posts import AnySlot, Post, PostT, Token
from bot.tasks import Tasks
from cogs.delivery.renderer import Renderer
from cogs.delivery.transport import SILENT, Transport
from cogs.delivery.wanted import Wanted
from cogs.messages.draft import digest


class Sender:
    def __init__(
        self, transport: Transport, renderer: Renderer, pressure: Pressure, plain: bool
    ) -> None:
        self._transport, self._renderer, self._pressure = transport, renderer, pressure
        self._plain = plain  # no follow-ups, ever
        self._tidying = Tasks()

    async def close(self) -> None:
        await self._tidying.cancel(after=3.0)

    def to_follow_up(self, token: Token | None, only_way: bool = False) -> Token | None:
        """Discord does not document that a follow-up notifies, so it is for need alone."""
        return token if not self._plain and (only_way or self._pressure.high) else None

    def remove(self, post: Post, by_channel: bool = True) -> None:
        """Apart from the delivery, which is done once the new message has arrived."""
        if post.message_id is not None:
            self._tidying.spawn(self._transport.delete(post, by_channel))

    async def edit(self, post: PostT, wanted: Wanted, by_channel: bool = True) -> PostT | None:
        if wanted.draft is None or post.message_id is None:
            return None
        message = await self._renderer.render(wanted.draft)
        return await self._transport.edit(post, message, by_channel, however_old=not wanted.repost)

    async def show(
        self,
        table_id: int,
        slot: AnySlot,
        post: PostT,
        wanted: Wanted,
        follow_up: Token | None = None,
        afresh: bool = False,
    ) -> PostT:
        if wanted.draft is None:
            self.remove(post)
            return replace(post, message_id=None, token=None, announced="")
        news = wanted.is_news(post)
        if not news and not afresh:
            edited = await self.edit(post, wanted)
            if edited or not wanted.repost:
                return edited or post
        message = await self._renderer.render(wanted.draft)
        nonce = digest(table_id, slot.role, slot.user_id, wanted.key, post.sends)
        # A follow-up takes no nonce, so one that may have been posted is never tried again.
        token = None if post.failures else follow_up
        sent = await self._transport.send(post, message, nonce, token, 0 if news else SILENT)
        self.remove(post)
        return replace(sent, announced=wanted.occasion)
