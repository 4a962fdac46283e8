"""The response to one interaction, which must be given once, and within three seconds."""

import asyncio
import time
from contextlib import suppress

import discord

from bot import metrics
from bot.publishing.posts import Token
from cogs.delivery.renderer import Rendered, Renderer
from cogs.delivery.transport import (
    DEFER_REPLY,
    DEFER_UPDATE,
    EPHEMERAL,
    FAILURES,
    MODAL,
    REPLY,
    TOKEN_LIFE,
    UPDATE,
    Transport,
)
from cogs.delivery.venues import venue_of
from cogs.messages.draft import Draft

_UNKNOWN_MESSAGE = 10008


class Response:
    def __init__(
        self, interaction: discord.Interaction, transport: Transport, renderer: Renderer, now: float
    ) -> None:
        self._transport, self._renderer = transport, renderer
        self.interaction, self.pressed = interaction, interaction.message
        self.user_id, self.venue = interaction.user.id, venue_of(interaction)
        self.forced_private = False  # Discord hid a reply that was meant for all.
        self.shows_public = False  # It has been used for a message that all can see.
        self._began = time.perf_counter()
        self._expires_at = now + TOKEN_LIFE
        self._original_id = self.pressed.id if self.pressed else None
        self._acknowledged = False
        self._thinking = False  # A deferred reply waits to be filled in.
        self._posting = False  # A public reply is being drawn, so a deferral must be public too.
        self._deferral: asyncio.Task[None] | None = None

    @property
    def token(self) -> Token:
        return Token(self.interaction.token, self._expires_at, self._original_id)

    @property
    def pressed_in_public(self) -> bool:
        return bool(self.pressed and self.venue.is_shared and not self.pressed.flags.ephemeral)

    @property
    def is_unused(self) -> bool:
        """Whether it can still show a public message. A silent deferral leaves an edit open."""
        may_edit = self._deferral is not None and self.pressed_in_public and not self._thinking
        return not self.shows_public and (may_edit or not self._acknowledged)

    def start_deferring(self, thinking: bool = False) -> None:
        if not self._acknowledged:
            self._acknowledged = True
            self._thinking = not self._posting and (thinking or self.pressed is None)
            kind = DEFER_REPLY if self._posting or self._thinking else DEFER_UPDATE
            sending = self._send_deferral(kind, EPHEMERAL if self._thinking else 0)
            self._deferral = asyncio.create_task(sending)

    async def _send_deferral(self, kind: int, flags: int) -> None:
        with suppress(*FAILURES):  # The reply then fails too, and logs it.
            await self._callback(kind, Rendered({}), flags)

    async def defer(self, thinking: bool = False) -> None:
        """Acknowledge now. A press shows nothing for it, unless `thinking`."""
        self.start_deferring(thinking)
        await self._goes_first()

    async def _goes_first(self) -> bool:
        """Whether the caller is to acknowledge. If not, any deferral has landed by now."""
        first, self._acknowledged = not self._acknowledged, True
        if self._deferral:
            await self._deferral
        return first

    async def _callback(self, kind: int, message: Rendered, flags: int = 0) -> None:
        if message.uploads and self._transport.uploads.lately_slow:  # It could miss the deadline.
            await self._callback(
                DEFER_UPDATE if kind == UPDATE else DEFER_REPLY, Rendered({}), flags
            )
            await self._edit_original(message)
            return
        try:
            sent = await self._transport.callback(self.interaction, kind, message, flags)
        except discord.NotFound as error:
            if kind == UPDATE and error.code == _UNKNOWN_MESSAGE:  # Another press has replaced it.
                await self._send_deferral(DEFER_UPDATE, 0)
            raise
        message_id, private = sent
        metrics.ANSWER_SECONDS.observe(time.perf_counter() - self._began)
        if kind in (REPLY, DEFER_REPLY):
            self._original_id, self.forced_private = message_id, private and not flags & EPHEMERAL

    async def _edit_original(self, message: Rendered) -> None:
        edit = self._transport.edit_by_token
        self._original_id = await edit(self.token, self._original_id, message)

    async def private(self, draft: Draft) -> int | None:
        """Send a message that only the caller sees. Each way of replying returns its id."""
        message = await self._renderer.render(draft)
        if await self._goes_first():
            await self._callback(REPLY, message, EPHEMERAL)
        elif self._thinking:
            self._thinking = False
            await self._edit_original(message)
        else:
            return await self._transport.follow_up(self.token, message, EPHEMERAL)
        return self._original_id

    async def public(self, draft: Draft) -> int | None:
        """Send a message for all to see, or return None if a private deferral has gone out."""
        if self._acknowledged:
            return None
        self._posting = self.shows_public = True
        try:
            message = await self._renderer.render(draft)
        finally:
            self._posting = False
        return await self._show(REPLY, message)

    async def update(self, draft: Draft) -> int | None:
        """Change the message that was pressed."""
        self.shows_public |= self.pressed_in_public
        return await self._show(UPDATE, await self._renderer.render(draft))

    async def _show(self, kind: int, message: Rendered) -> int | None:
        if await self._goes_first():
            await self._callback(kind, message)
        else:
            await self._edit_original(message)
        return self._original_id

    async def ask(self, custom_id: str, title: str, label: str) -> None:
        """Open a form with one short line. It comes back as a press, with `Answer.typed`."""
        line = {"type": 4, "custom_id": "line", "style": 1, "label": label, "max_length": 10}
        rows = [{"type": 1, "components": [line]}]
        if await self._goes_first():
            form = {"custom_id": custom_id, "title": title, "components": rows}
            await self._callback(MODAL, Rendered(form))
