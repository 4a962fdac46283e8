"""Public messages that belong to no table."""

from dataclasses import dataclass

import discord

from bot.tables.paces import DAY, MINUTE
from bot.tables.posts import Post
from cogs.delivery.renderer import Renderer
from cogs.delivery.transport import Transport
from cogs.messages.draft import Draft, digest

_WORTH_POSTING_FOR = 3 * DAY


def retry_at(error: Exception, news_at: float, now: float) -> float | None:
    """When to try again after `error`, if ever. Discord bans those who keep being refused."""
    if isinstance(error, discord.NotFound) or now > news_at + _WORTH_POSTING_FOR:
        return None
    return now + (10 * MINUTE if isinstance(error, discord.Forbidden) else MINUTE / 2)


@dataclass(frozen=True)
class Announcer:
    transport: Transport
    renderer: Renderer

    async def post(self, channel_id: int, draft: Draft, *occasion: object) -> Post:
        """Repeating an `occasion` within a few minutes posts nothing more."""
        message = await self.renderer.render(draft)
        return await self.transport.send(Post(channel_id), message, digest(*occasion), None)

    async def edit(self, post: Post, draft: Draft) -> bool:
        """False if it has to be posted afresh."""
        message = await self.renderer.render(draft)
        return await self.transport.edit(post, message, True, however_old=True) is not None

    async def delete(self, post: Post) -> None:
        await self.transport.delete(post, True)
