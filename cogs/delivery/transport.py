"""The calls to Discord that carry messages.

They go through discord.py's transport, with its rate limits and retries, but beneath its models:
a stored token has no Interaction to hang from, and nothing here needs a Message built.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import aiohttp
import discord
from discord.http import MultipartParameters, Route
from discord.webhook.async_ import async_context

from bot import metrics
from bot.publishing.budget import Budget
from bot.tables.posts import Post, Token
from cogs.delivery.multipart import InOnePiece, parameters
from cogs.delivery.renderer import Rendered

EPHEMERAL, SILENT = 1 << 6, 1 << 12
TOKEN_LIFE = 14 * 60  # a minute short of Discord's, for queues and clocks that disagree
EDITABLE_FOR = 3600  # Discord rations edits of older messages
NETWORK_ERRORS = (aiohttp.ClientError, OSError, discord.RateLimited)
CHANNEL_GONE = (10003, 10004)
REPLY, DEFER_REPLY, DEFER_UPDATE, UPDATE, MODAL = 4, 5, 6, 7, 9

_CALLBACK = "/interactions/{webhook_id}/{webhook_token}/callback"
_WEBHOOK = "/webhooks/{webhook_id}/{webhook_token}"
_DEAD_TOKEN = (50027, 10015)
# The message is gone, too old to edit, or in an archived thread, which a new message reopens.
_REPOST = (10008, 30046, 50083)


class Transport:
    def __init__(self, client: discord.Client, budget: Budget, now: Callable[[], float]) -> None:
        self._client, self._budget, self._now = client, budget, now
        self._session = discord.Webhook.partial(0, "", client=client).session

    def live(self, token: Token | None) -> Token | None:
        return token if token and token.expires_at > self._now() else None

    async def count_call(self) -> None:
        """Wait for room under the global limit."""
        await self._budget.spend()
        metrics.COUNTED_CALLS.inc()

    async def callback(
        self, interaction: discord.Interaction, kind: int, message: Rendered, flags: int = 0
    ) -> int | None:
        """Acknowledge an interaction, and return the id of the new message, if it made one."""
        route = Route("POST", _CALLBACK, webhook_id=interaction.id, webhook_token=interaction.token)
        reply = await self._request(
            route,
            parameters(message, {"flags": flags} if flags else {}, kind),
            {"with_response": "1"} if kind in (REPLY, DEFER_REPLY) else None,
        )
        message_id = reply["interaction"].get("response_message_id") if reply else None
        return int(message_id) if message_id else None

    async def _by_token(
        self, method: str, token: Token, path: str, body: MultipartParameters | None = None
    ) -> Any:
        route = Route(
            method,
            _WEBHOOK + path,
            webhook_id=self._client.application_id,
            webhook_token=token.secret,
        )
        return await self._request(route, body)

    async def _request(
        self, route: Route, body: MultipartParameters | None, query: dict[str, str] | None = None
    ) -> Any:
        payload, parts, files = body or (None, None, None)
        session: Any = InOnePiece(self._session, parts) if parts else self._session
        return await async_context.get().request(
            route, session, payload=payload, multipart=parts, files=files, params=query
        )

    @staticmethod
    def _path(token: Token, message_id: int | None) -> str:
        return f"/messages/{'@original' if message_id == token.original_id else message_id}"

    async def follow_up(self, token: Token, message: Rendered, flags: int = 0) -> int:
        sent = await self._by_token("POST", token, "", parameters(message, {"flags": flags}))
        return int(sent["id"])

    async def edit_by_token(self, token: Token, message_id: int | None, message: Rendered) -> int:
        path = self._path(token, message_id)
        return int((await self._by_token("PATCH", token, path, parameters(message, {})))["id"])

    async def send(
        self, post: Post, message: Rendered, nonce: str, token: Token | None, flags: int = 0
    ) -> Post:
        """A new message in `post`'s channel, as a free follow-up if `token` still serves."""
        assert post.channel_id is not None
        post = replace(post, sent_at=self._now(), sends=post.sends + 1, buried=False)
        if token := self.live(token):
            try:
                message_id = await self.follow_up(token, message, flags)
                return replace(post, message_id=message_id, token=token)
            except discord.HTTPException as error:
                if error.status >= 500:
                    raise
        await self.count_call()
        body = parameters(message, {"flags": flags, "nonce": nonce, "enforce_nonce": True})
        sent = await self._client.http.send_message(post.channel_id or 0, params=body)
        return replace(post, message_id=int(sent["id"]), token=None)

    async def edit(self, post: Post, message: Rendered, only_by_token: bool = False) -> Post | None:
        """The post after the edit, or None if it has to be sent afresh."""
        if post.channel_id is None or post.message_id is None:
            return None
        try:
            if token := self.live(post.token):
                try:
                    await self.edit_by_token(token, post.message_id, message)
                    return post
                except discord.HTTPException as error:
                    if error.code not in _DEAD_TOKEN:
                        raise
            if only_by_token or self._now() - post.sent_at >= EDITABLE_FOR:
                return None
            await self.count_call()
            body = parameters(message, {})
            await self._client.http.edit_message(post.channel_id, post.message_id, params=body)
        except discord.HTTPException as error:
            if error.code in _REPOST:
                return None
            raise
        return replace(post, token=None)

    async def delete(self, post: Post) -> None:
        """Tidying only, so a failure is let go: the message's buttons do no harm."""
        if post.channel_id is None or post.message_id is None:
            return
        try:
            if token := self.live(post.token):
                try:
                    await self._by_token("DELETE", token, self._path(token, post.message_id))
                    return
                except discord.HTTPException as error:
                    if error.code not in _DEAD_TOKEN:
                        raise
            await self.count_call()
            await self._client.http.delete_message(post.channel_id, post.message_id)
        except (discord.HTTPException, *NETWORK_ERRORS):
            return

    async def open_dm(self, user_id: int) -> int:
        await self.count_call()
        return int((await self._client.http.start_private_message(user_id))["id"])
