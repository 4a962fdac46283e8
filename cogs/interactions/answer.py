"""Answering one interaction: in time, exactly once, and whatever goes wrong."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any, cast

import discord

from bot import metrics
from bot.errors import RefusalError
from bot.tables.play import StaleError
from bot.tables.posts import Post, Token
from cogs.delivery.renderer import Rendered
from cogs.delivery.transport import (
    DEFER_REPLY,
    DEFER_UPDATE,
    EPHEMERAL,
    MODAL,
    NETWORK_ERRORS,
    REPLY,
    TOKEN_LIFE,
    UPDATE,
)
from cogs.desk import Desk
from cogs.messages.draft import Draft, Row
from cogs.messages.summary import hand_button
from cogs.messages.text import plain
from games.errors import GameError

log = logging.getLogger(__name__)

_PATIENCE = 1.0  # before deferring, of Discord's three seconds
_UNEXPECTED = "Something went wrong on my side. Your game is safe: `/hand` shows where it stands."


class Answer:
    def __init__(self, desk: Desk, interaction: discord.Interaction) -> None:
        self._desk, self.interaction = desk, interaction
        self.data = cast(dict[str, Any], interaction.data)
        self.user_id, self.guild_id = interaction.user.id, interaction.guild_id
        self.channel_id = interaction.channel_id or 0
        self.pressed = interaction.message
        self.table_id: int | None = None  # for the log
        self._began = time.perf_counter()
        self._expires_at = desk.services.now() + TOKEN_LIFE
        self._original_id = self.pressed.id if self.pressed else None
        self._acknowledged = False
        self._thinking = False  # a deferred reply waits to be filled in
        self._deferral: asyncio.Task[None] | None = None

    @property
    def name(self) -> str:
        return plain(self.interaction.user.display_name)

    @property
    def token(self) -> Token:
        return Token(self.interaction.token, self._expires_at, self._original_id)

    @property
    def pressed_in_public(self) -> bool:
        return bool(self.pressed and self.guild_id and not self.pressed.flags.ephemeral)

    async def run(self, handler: Callable[[], Awaitable[None]]) -> None:
        """Run `handler`, turning any failure into a private, plain answer."""
        if self._desk.gate.is_repeat(self.interaction.id):
            return
        slow = asyncio.get_running_loop().call_later(_PATIENCE, self._start_deferring)
        self._desk.answering += 1
        try:
            try:
                self._desk.gate.admit(self.user_id)
                await handler()
            except StaleError as stale:
                await self.say(str(stale), hand_button(stale.table_id))
            except (RefusalError, GameError) as refusal:
                await self.say(str(refusal))
        except (discord.HTTPException, *NETWORK_ERRORS) as error:
            # Whatever was stored, the publisher will show.
            cause = getattr(error, "code", type(error).__name__)
            log.warning("table %s: an answer did not reach Discord (%s)", self.table_id, cause)
        except Exception:
            log.exception("table %s: an interaction failed", self.table_id)
            with suppress(discord.HTTPException, *NETWORK_ERRORS):
                await self.say(_UNEXPECTED)
        finally:
            self._desk.answering -= 1
            slow.cancel()

    def _start_deferring(self, thinking: bool = False) -> None:
        if not self._acknowledged:
            self._acknowledged = True
            self._thinking = thinking or self.pressed is None
            self._deferral = asyncio.create_task(self._send_deferral())

    async def _send_deferral(self) -> None:
        kind, flags = (DEFER_REPLY, EPHEMERAL) if self._thinking else (DEFER_UPDATE, 0)
        with suppress(discord.HTTPException, *NETWORK_ERRORS):  # the answer then fails, and says so
            await self._callback(kind, Rendered({}, None), flags)

    async def defer(self, thinking: bool = False) -> None:
        """Acknowledge now. A press shows nothing for it, unless `thinking`."""
        self._start_deferring(thinking)
        await self._goes_first()

    async def _goes_first(self) -> bool:
        """Whether the caller is to acknowledge. If not, any deferral has landed by now."""
        first, self._acknowledged = not self._acknowledged, True
        if self._deferral:
            await self._deferral
        return first

    async def _callback(self, kind: int, message: Rendered, flags: int = 0) -> None:
        message_id = await self._desk.wire.callback(self.interaction, kind, message, flags)
        metrics.ANSWER_SECONDS.observe(time.perf_counter() - self._began)
        if kind in (REPLY, DEFER_REPLY):
            self._original_id = message_id

    def _post(self, message_id: int | None, message: Rendered) -> Post:
        return Post(
            channel_id=self.channel_id,
            message_id=message_id,
            sent_at=self._desk.services.now(),
            token=self.token,
            pictures="drawn" if message.complete else "",
        )

    async def say(self, text: str, row: Row | None = None) -> None:
        await self.private(Draft(text, rows=[row] if row else []))

    async def private(self, draft: Draft) -> Post:
        """A new message that only the caller sees."""
        wire, message = self._desk.wire, await self._desk.easel.render(draft)
        if await self._goes_first():
            await self._callback(REPLY, message, EPHEMERAL)
        elif self._thinking:
            self._thinking = False
            self._original_id = await wire.edit_by_token(self.token, self._original_id, message)
        else:
            return self._post(await wire.follow_up(self.token, message, EPHEMERAL), message)
        return self._post(self._original_id, message)

    async def public(self, draft: Draft) -> Post | None:
        """A new message for all to see, or None if a private deferral has already gone out."""
        message = await self._desk.easel.render(draft)
        if not await self._goes_first():
            return None
        await self._callback(REPLY, message)
        return self._post(self._original_id, message)

    async def update(self, draft: Draft, keep_pictures: bool = False) -> Post:
        """Change the message that was pressed."""
        message = await self._desk.easel.render(draft, keep_pictures)
        if await self._goes_first():
            await self._callback(UPDATE, message)
        else:
            await self._desk.wire.edit_by_token(self.token, self._original_id, message)
        return self._post(self._original_id, message)

    async def ask(self, custom_id: str, title: str, label: str) -> None:
        """Open a form with one short line to type in. It comes back as a press, see `typed`."""
        line = {"type": 4, "custom_id": "line", "style": 1, "label": label, "max_length": 10}
        rows = [{"type": 1, "components": [line]}]
        if await self._goes_first():
            form = {"custom_id": custom_id, "title": title, "components": rows}
            await self._callback(MODAL, Rendered(form, None))

    @property
    def typed(self) -> str:
        rows = self.data.get("components") or [{}]
        return str(
            (rows[0].get("components") or [rows[0].get("component", {})])[0].get("value", "")
        )

    @property
    def chosen(self) -> list[str]:
        return list(self.data.get("values", ()))
