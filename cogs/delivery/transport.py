"""The calls to Discord that carry messages.

They go through discord.py's transport, with its rate limits and retries, but beneath its models:
a stored token has no Interaction to hang from, and nothing here needs a Message built.
"""

import logging
import time
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from dataclasses import replace
from types import SimpleNamespace
from typing import Any, NamedTuple

import aiohttp
import discord
from discord.http import Route
from discord.webhook.async_ import async_context
from urllib3 import encode_multipart_formdata

from bot import metrics
from bot.events import Event
from bot.outages import Outages
from bot.publishing.posts import MessageState, StateT, Token
from cogs.delivery.limits import BlockedError, Budget, UploadSpeed, block_length
from cogs.delivery.refusals import MESSAGE_GONE, is_lasting
from cogs.delivery.renderer import Rendered

log = logging.getLogger(__name__)

EPHEMERAL, SILENT = 1 << 6, 1 << 12
TOKEN_LIFE = 14 * 60  # This is a minute short of Discord's, for queues and clocks that disagree.
EDITABLE_FOR = 3600  # Discord rations edits of older messages.
NETWORK_ERRORS = (aiohttp.ClientError, OSError, discord.RateLimited)
FAILURES = (discord.HTTPException, *NETWORK_ERRORS)
REPLY, DEFER_REPLY, DEFER_UPDATE, UPDATE, MODAL = 4, 5, 6, 7, 9

_CALLBACK = "/interactions/{webhook_id}/{webhook_token}/callback"
_WEBHOOK = "/webhooks/{webhook_id}/{webhook_token}"
_PUBLIC_THREAD: Any = 11


class Shown(NamedTuple):
    """What Discord says of the message that an answer has made or changed, if any."""

    message_id: int | None
    private: bool
    why_private: int | None  # Discord does not document this, and may leave it out.


def _why_private(message: dict[str, Any]) -> int | None:
    why: int | None = (message.get("interaction_metadata") or {}).get("ephemerality_reason")
    return why


async def _raise_for_server_error(response: aiohttp.ClientResponse) -> None:
    if response.status >= 500:
        response.raise_for_status()


class Transport:
    def __init__(
        self,
        client: discord.Client,
        budget: Budget,
        outages: Outages,
        answered: Event[int],
        now: Callable[[], float],
    ) -> None:
        self._client, self._answered, self._now = client, answered, now
        self.budget, self.outages = budget, outages
        self.uploads = UploadSpeed()
        self._session = discord.Webhook.partial(0, "", client=client).session

    @contextmanager
    def _unless_blocked(self) -> Iterator[None]:
        if self.outages.is_blocked:
            raise BlockedError
        try:
            yield
        except discord.HTTPException as error:
            if not self.outages.is_blocked and (seconds := block_length(error)):
                log.warning(
                    "Cloudflare has blocked this machine: sending nothing for %.0f s", seconds
                )
                self.outages.blocked_for(seconds)
            raise

    @asynccontextmanager
    async def counted(self) -> AsyncIterator[None]:
        """Wrap this around any call that counts against the global limit. It waits for room."""
        await self.budget.spend()
        with self._unless_blocked():
            metrics.COUNTED_CALLS.inc()
            yield

    async def _request(
        self,
        route: Route,
        message: Rendered | None,
        fields: dict[str, Any] | None = None,
        kind: int = 0,
        **options: Any,
    ) -> Any:
        """Call through a token. `options` go to aiohttp, in place of those that discord.py sets."""
        payload, parts, files = message.parameters(fields or {}, kind) if message else (None,) * 3
        query = {"with_response": "1"} if kind in (REPLY, DEFER_REPLY) else None
        if parts:  # aiohttp would send each part's head and content in writes of their own.
            named: Any = [
                (p["name"], (p.get("filename"), p["value"], p["content_type"])) for p in parts
            ]
            body, content_type = encode_multipart_formdata(named)
            options |= {"data": body, "headers": {"Content-Type": content_type}}
        session: Any = SimpleNamespace(
            request=lambda *where, **how: self._session.request(*where, **how | options)
        )
        began = time.monotonic()
        try:
            with self._unless_blocked():
                return await async_context.get().request(
                    route,
                    session,
                    payload=payload,
                    multipart=parts,
                    files=files,
                    params=query,
                )
        finally:
            if files:
                self.uploads.took(time.monotonic() - began)

    async def callback(
        self, interaction: discord.Interaction, kind: int, message: Rendered, flags: int = 0
    ) -> Shown:
        route = Route("POST", _CALLBACK, webhook_id=interaction.id, webhook_token=interaction.token)
        reply = await self._request(route, message, {"flags": flags} if flags else {}, kind)
        self._answered.emit(interaction.id)
        about = reply["interaction"] if reply else {}
        message_id = about.get("response_message_id")
        private = bool(about.get("response_message_ephemeral"))
        made = (reply or {}).get("resource", {}).get("message", {})
        return Shown(int(message_id) if message_id else None, private, _why_private(made))

    def _route(self, method: str, token: Token, message_id: int | None = 0) -> Route:
        which = "@original" if message_id == token.original_id else message_id
        path = _WEBHOOK if method == "POST" else f"{_WEBHOOK}/messages/{which}"
        application_id = self._client.application_id
        return Route(method, path, webhook_id=application_id, webhook_token=token.secret)

    async def follow_up(self, token: Token, message: Rendered, flags: int) -> int:
        # discord.py would send it five times after a 5xx, though each may have been posted.
        route, fields = self._route("POST", token), {"flags": flags}
        sent = await self._request(route, message, fields, raise_for_status=_raise_for_server_error)
        return int(sent["id"])

    async def edit_by_token(self, token: Token, message_id: int | None, message: Rendered) -> Shown:
        edited = await self._request(self._route("PATCH", token, message_id), message)
        return Shown(
            int(edited["id"]), bool(edited.get("flags", 0) & EPHEMERAL), _why_private(edited)
        )

    async def send(self, post: StateT, message: Rendered, nonce: str, flags: int = 0) -> StateT:
        """Send a new message in `post`'s channel. A repeated nonce gives the first message back."""
        channel_id = post.channel_id
        assert channel_id is not None
        post = replace(post, sent_at=self._now(), sends=post.sends + 1)
        body = message.parameters({"flags": flags, "nonce": nonce, "enforce_nonce": True})
        async with self.counted():
            sent = await self._client.http.send_message(channel_id, params=body)
        return replace(post, message_id=int(sent["id"]), token=None)

    async def edit(self, channel_id: int, message_id: int, message: Rendered) -> None:
        body = message.parameters({})
        async with self.counted():
            await self._client.http.edit_message(channel_id, message_id, params=body)

    async def delete_by_token(self, token: Token, message_id: int | None) -> None:
        await self._request(self._route("DELETE", token, message_id), None)

    async def delete(self, post: MessageState, by_channel: bool) -> None:
        """This is only tidying, so a failure is let go: the message's buttons do no harm."""
        if post.channel_id is None or post.message_id is None:
            return
        with suppress(*FAILURES):
            try:
                if token := post.live_token(self._now()):  # A token is free, so it goes first.
                    await self.delete_by_token(token, post.message_id)
                    return
            except discord.HTTPException as error:
                if not is_lasting(error) or error.code == MESSAGE_GONE:
                    raise
            if by_channel:
                await self.budget.wait_for_slack()
                async with self.counted():
                    await self._client.http.delete_message(post.channel_id, post.message_id)

    async def start_thread(self, channel_id: int, name: str, idle_minutes: Any) -> int:
        async with self.counted():
            thread = await self._client.http.start_thread_without_message(
                channel_id, name=name, auto_archive_duration=idle_minutes, type=_PUBLIC_THREAD
            )
        return int(thread["id"])

    async def archive_thread(self, thread_id: int) -> None:
        async with self.counted():
            await self._client.http.edit_channel(thread_id, archived=True)

    async def guild(self, guild_id: int) -> discord.Guild:
        """Fetch a server with its channels and the bot, which only the gateway sends along."""
        assert self._client.user
        http = self._client.http
        async with self.counted():
            data: Any = await http.get_guild(guild_id, with_counts=False)
        async with self.counted():
            data["channels"] = await http.get_all_guild_channels(guild_id)
        async with self.counted():
            data["members"] = [await http.get_member(guild_id, self._client.user.id)]
        return discord.Guild(data=data, state=self._client._connection)

    async def channel(self, channel_id: int) -> object:
        if cached := self._client.get_channel(channel_id):
            return cached
        async with self.counted():
            return await self._client.fetch_channel(channel_id)

    async def member(self, guild: discord.Guild, user_id: int) -> discord.Member:
        async with self.counted():
            return await guild.fetch_member(user_id)

    async def open_dm(self, user_id: int) -> int:
        async with self.counted():
            return int((await self._client.http.start_private_message(user_id))["id"])
