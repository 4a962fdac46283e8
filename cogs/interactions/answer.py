"""Answering one interaction: in time, exactly once, and whatever goes wrong."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from typing import Any, cast

import discord

from bot import metrics
from bot.errors import RefusalError, StorageError, UnknownButtonError
from bot.publishing.overload import Overload
from bot.tables.model import Table
from bot.tables.play import StaleError
from bot.tables.posts import Token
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
from cogs.interactions.languages import Languages
from cogs.interactions.throttle import Throttle
from cogs.interactions.venues import venue_of
from cogs.messages.draft import Draft, Row
from cogs.messages.status import hand_button
from cogs.messages.text import plain
from games.errors import GameError
from games.words import in_language, language_for, tr

log = logging.getLogger(__name__)

_DEFER_AFTER = 1.0  # of Discord's three seconds


@dataclass(frozen=True)
class Answers:
    """Gives each interaction its Answer."""

    transport: Transport
    renderer: Renderer
    throttle: Throttle
    overload: Overload
    languages: Languages
    relay: Callable[["Answer"], Awaitable[None]]  # gets the first response at a guest table
    now: Callable[[], float]

    async def run(
        self, interaction: discord.Interaction, handler: Callable[["Answer"], Awaitable[None]]
    ) -> None:
        """Run `handler` in the caller's language, turning any failure into a private answer."""
        # While blocked, no answer could be sent, so nothing may be done.
        if self.throttle.is_repeat(interaction.id) or self.transport.block.in_force:
            return
        answer = Answer(self, interaction)
        slow = asyncio.get_running_loop().call_later(_DEFER_AFTER, answer.start_deferring)
        try:
            with ExitStack() as reading:
                reading.enter_context(in_language(answer.language))
                await self._handle(answer, handler, reading)
        finally:
            slow.cancel()

    async def _handle(
        self, answer: "Answer", handler: Callable[["Answer"], Awaitable[None]], reading: ExitStack
    ) -> None:
        try:
            try:
                self.throttle.admit(answer.user_id)  # first, so that a flood costs no query
                await self.overload.admit(answer.user_id)
                answer.language = await self.languages.of(answer.interaction)
                reading.enter_context(in_language(answer.language))
                await handler(answer)
            except StaleError as stale:
                await answer.say(str(stale), hand_button(stale.table_id))
            except (RefusalError, GameError) as refusal:
                await answer.say(str(refusal))
        except FAILURES as error:
            # Whatever was stored, the publisher will show.
            cause = error.code if isinstance(error, discord.HTTPException) else type(error).__name__
            log.warning("table %s: an answer did not reach Discord (%s)", answer.table_id, cause)
        except Exception:
            log.exception("table %s: an interaction failed", answer.table_id)
            with suppress(*FAILURES):
                await answer.say(
                    tr(
                        "Something went wrong on my side. Your game is safe: "
                        "`/hand` shows where it stands."
                    )
                )


class Answer:
    def __init__(self, answers: Answers, interaction: discord.Interaction) -> None:
        self._transport, self._renderer = answers.transport, answers.renderer
        self.interaction, self.data = interaction, cast(dict[str, Any], interaction.data)
        self.user_id, self.venue = interaction.user.id, venue_of(interaction)
        self.language = language_for(interaction.locale.value)
        self.pressed = interaction.message
        self.table_id: int | None = None  # for the log
        self.at_guest_table = False
        self.forced_private = False  # Discord hid a reply that was meant for all
        self._relay = answers.relay
        self._response_taken = False  # by a message for all, which no update may then replace
        self._began = time.perf_counter()
        self._expires_at = answers.now() + TOKEN_LIFE
        self._original_id = self.pressed.id if self.pressed else None
        self._acknowledged = False
        self._thinking = False  # a deferred reply waits to be filled in
        self._posting = False  # a public reply is being drawn, so a deferral must be public too
        self._deferral: asyncio.Task[None] | None = None

    @property
    def name(self) -> str:
        return plain(self.interaction.user.display_name)

    @property
    def token(self) -> Token:
        return Token(self.interaction.token, self._expires_at, self._original_id)

    @property
    def pressed_in_public(self) -> bool:
        return bool(self.pressed and self.venue.is_shared and not self.pressed.flags.ephemeral)

    def concerns(self, table: Table) -> None:
        self.table_id = table.id
        here = table.channel_id == self.venue.channel_id
        self.at_guest_table = here and not table.venue.bot_can_post

    def require_private(self) -> None:
        """A forged press on a public message must never turn it into something private."""
        if self.pressed_in_public:
            raise UnknownButtonError

    def start_deferring(self, thinking: bool = False) -> None:
        if not self._acknowledged:
            self._acknowledged = True
            self._thinking = not self._posting and (thinking or self.pressed is None)
            kind = DEFER_REPLY if self._posting or self._thinking else DEFER_UPDATE
            sending = self._send_deferral(kind, EPHEMERAL if self._thinking else 0)
            self._deferral = asyncio.create_task(sending)

    async def _send_deferral(self, kind: int, flags: int) -> None:
        with suppress(*FAILURES):  # the answer then fails, and says so
            await self._callback(kind, Rendered({}), flags)

    async def defer(self, thinking: bool = False) -> None:
        """Acknowledge now. A press shows nothing for it, unless `thinking`."""
        await self._let_table_go_first()
        self.start_deferring(thinking)
        await self._goes_first()

    async def _let_table_go_first(self) -> None:
        # After a silent deferral, a press on the table can still edit it.
        may_edit = self._deferral is not None and self.pressed_in_public and not self._thinking
        if self.at_guest_table and (may_edit or not self._acknowledged):
            self.at_guest_table = False
            # The table can catch up later, and a stored change must not be told as failed.
            with suppress(StorageError):
                await self._relay(self)
            self._response_taken |= self._acknowledged and self._deferral is None

    async def _goes_first(self) -> bool:
        """Whether the caller is to acknowledge. If not, any deferral has landed by now."""
        first, self._acknowledged = not self._acknowledged, True
        if self._deferral:
            await self._deferral
        return first

    async def _callback(self, kind: int, message: Rendered, flags: int = 0) -> None:
        if message.uploads and self._transport.uploads.lately_slow:  # it could miss the deadline
            await self._callback(
                DEFER_UPDATE if kind == UPDATE else DEFER_REPLY, Rendered({}), flags
            )
            await self._edit_original(message)
            return
        message_id, private = await self._transport.callback(self.interaction, kind, message, flags)
        metrics.ANSWER_SECONDS.observe(time.perf_counter() - self._began)
        if kind in (REPLY, DEFER_REPLY):
            self._original_id, self.forced_private = message_id, private and not flags & EPHEMERAL

    async def _edit_original(self, message: Rendered) -> None:
        edit = self._transport.edit_by_token
        self._original_id = await edit(self.token, self._original_id, message)

    async def say(self, text: str, row: Row | None = None) -> None:
        await self.private(Draft(text, rows=[row] if row else []))

    async def private(self, draft: Draft) -> int | None:
        """A new message that only the caller sees. Each way of answering gives the message's id."""
        await self._let_table_go_first()
        message = await self._renderer.render(draft)
        if await self._goes_first():
            await self._callback(REPLY, message, EPHEMERAL)
        elif self._thinking:
            self._thinking = False
            await self._edit_original(message)
        else:
            channel_id = self.venue.channel_id
            return await self._transport.follow_up(self.token, channel_id, message, EPHEMERAL)
        return self._original_id

    async def public(self, draft: Draft) -> int | None:
        """A new message for all to see, or None if a private deferral has already gone out."""
        if self._acknowledged:
            return None
        self._posting = self._response_taken = True
        try:
            message = await self._renderer.render(draft)
        finally:
            self._posting = False
        if await self._goes_first():
            await self._callback(REPLY, message)
        else:
            await self._edit_original(message)
        return self._original_id

    async def update(self, draft: Draft) -> int | None:
        """Change the message that was pressed, or if the table took the response, follow it."""
        await self._let_table_go_first()
        if self._response_taken:
            return await self.private(draft)
        message = await self._renderer.render(draft)
        if await self._goes_first():
            await self._callback(UPDATE, message)
        else:
            await self._edit_original(message)
        return self._original_id

    async def ask(self, custom_id: str, title: str, label: str) -> None:
        """Open a form with one short line to type in. It comes back as a press, see `typed`."""
        line = {"type": 4, "custom_id": "line", "style": 1, "label": label, "max_length": 10}
        rows = [{"type": 1, "components": [line]}]
        if await self._goes_first():
            form = {"custom_id": custom_id, "title": title, "components": rows}
            await self._callback(MODAL, Rendered(form))

    @property
    def typed(self) -> str:
        rows = self.data.get("components") or [{}]
        return str(
            (rows[0].get("components") or [rows[0].get("component", {})])[0].get("value", "")
        )

    @property
    def chosen(self) -> list[str]:
        return list(self.data.get("values", ()))
