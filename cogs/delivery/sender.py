"""Sending and editing a draft, uploading its pictures only when they have changed."""

from dataclasses import replace

from bot.tables.posts import Post, Token
from cogs.desk import Desk
from cogs.messages.draft import Draft


class Sender:
    def __init__(self, desk: Desk) -> None:
        self._desk, self._services, self._wire = desk, desk.services, desk.wire

    async def edit(self, post: Post, draft: Draft, pictures: str, **how: bool) -> Post | None:
        keep = post.pictures == pictures
        message = await self._desk.easel.render(draft, keep_pictures=keep)
        edited = await self._wire.edit(post, message, **how)
        return edited and replace(edited, pictures=pictures if message.complete else "")

    async def send(
        self, post: Post, draft: Draft, pictures: str, nonce: str, token: Token | None, flags: int
    ) -> Post:
        message = await self._desk.easel.render(draft)
        sent = await self._wire.send(post, message, nonce, token, flags)
        return replace(sent, pictures=pictures if message.complete else "")
