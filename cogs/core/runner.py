"""Routes each interaction to its handler, and sees that it is answered whatever goes wrong."""

import asyncio
import inspect
import logging
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable
from contextlib import ExitStack, asynccontextmanager, suppress
from dataclasses import dataclass
from functools import partial, singledispatch
from math import inf
from typing import Any, cast

import discord
from cachetools import TTLCache
from discord.ext import commands

from bot.errors import RefusalError, UnknownButtonError
from bot.storage.marks import Marks
from bot.tables.play import StaleError
from cogs.core.answer import Answer
from cogs.core.readers import Readers
from cogs.delivery.forms import Forms
from cogs.delivery.overload import Overload
from cogs.delivery.refusals import is_lasting, is_unusual, refusal_text
from cogs.delivery.response import Response
from cogs.delivery.servers import Servers
from cogs.delivery.transport import FAILURES, TOKEN_LIFE, Transport
from cogs.messages.draft import Address, Draft, Row, parse_address
from cogs.tables.responder import Responder
from cogs.tables.status import hand_button
from games.errors import GameError
from games.words import in_language, tr, tr_plural

log = logging.getLogger(__name__)

_BURST_SECONDS = 3
_REMEMBER_SECONDS = 60  # An interaction repeated later than this is past answering anyway.
_UNFINISHED_SECONDS = 10  # A tap that a restart cut short may be made again after this long.
_DEFER_AFTER = 1.0  # Discord allows three seconds.
_PRESSES = (discord.InteractionType.component, discord.InteractionType.modal_submit)


@singledispatch
def way_on(refusal: Exception, answer: Answer) -> Row:
    """Return the buttons that lead on from a refusal. A feature registers those for its own."""
    return []


@way_on.register
def _to_the_hand(refusal: StaleError, answer: Answer) -> Row:
    return hand_button(refusal.table_id)


class Throttle:
    def __init__(self, marks: Marks, per_second: int, by_http: bool) -> None:
        self._marks, self._per_second, self._by_http = marks, per_second, by_http
        self._seen: TTLCache[int, None] = TTLCache(inf, _REMEMBER_SECONDS, time.monotonic)
        self._busy_until: TTLCache[int, float] = TTLCache(inf, _REMEMBER_SECONDS, time.monotonic)

    @asynccontextmanager
    async def once(self, answer: Answer, refusal: str) -> AsyncIterator[None]:
        """Refuse a second tap of a button that posts something, unless the first failed."""
        key = answer.user_id, answer.pressed and answer.pressed.id, answer.data.get("custom_id")
        if not await self._marks.add(key, _UNFINISHED_SECONDS):
            raise RefusalError(refusal)
        try:
            yield
        except Exception:
            await self._marks.remove(key)
            raise
        await self._marks.renew(key, TOKEN_LIFE)

    def is_repeat(self, interaction_id: int) -> bool:
        repeat, self._seen[interaction_id] = interaction_id in self._seen, None
        return repeat

    async def is_replay(self, interaction_id: int) -> bool:
        """An HTTP request can be sent again, to any process, while its signature is fresh."""
        return self._by_http and not await self._marks.add(interaction_id, TOKEN_LIFE)

    def admit(self, user_id: int) -> None:
        now = time.monotonic()
        busy_until = max(self._busy_until.get(user_id, now), now) + 1 / self._per_second
        if busy_until > now + _BURST_SECONDS + 1e-3:
            raise RefusalError(
                tr_plural(
                    "That's more than {count} press a second, so this one did nothing. "
                    "Wait a moment and try again.",
                    "That's more than {count} presses a second, so this one did nothing. "
                    "Wait a moment and try again.",
                    self._per_second,
                )
            )
        self._busy_until[user_id] = busy_until


@dataclass(frozen=True)
class InteractionRunner:
    transport: Transport
    servers: Servers
    forms: Forms
    throttle: Throttle
    overload: Overload
    readers: Readers
    responder: Responder
    now: Callable[[], float]

    async def run(
        self,
        interaction: discord.Interaction,
        handler: Callable[[Answer], Awaitable[None]],
        repeatable: bool = False,
    ) -> None:
        """Run `handler` in the caller's language, turning any failure into a private answer."""
        # While blocked, no answer could be sent, so nothing may be done.
        if self.throttle.is_repeat(interaction.id) or self.transport.outages.is_blocked:
            return
        loop = asyncio.get_running_loop()
        defer_at = loop.time() + _DEFER_AFTER
        await self.servers.place(interaction)
        response = Response(interaction, self.transport, self.forms, self.now())
        answer = Answer(response, self.responder)
        slow = loop.call_later(defer_at - loop.time(), response.start_deferring)
        try:
            with ExitStack() as reading:
                reading.enter_context(in_language(answer.language))
                await self._handle(answer, handler, repeatable, reading)
        finally:
            slow.cancel()

    async def _handle(
        self,
        answer: Answer,
        handler: Callable[[Answer], Awaitable[None]],
        repeatable: bool,
        reading: ExitStack,
    ) -> None:
        try:
            try:
                self.throttle.admit(answer.user_id)  # This comes first, so a flood costs no query.
                if not repeatable and await self.throttle.is_replay(answer.interaction.id):
                    return
                await self.overload.admit_tap()
                answer.language, answer.text_only = await self.readers.of(answer.interaction)
                reading.enter_context(in_language(answer.language))
                await handler(answer)
            except (RefusalError, GameError) as refusal:
                await answer.say(str(refusal), way_on(refusal, answer))
            if answer.response.is_owed:
                await answer.response.private(Draft(tr("Done.")))
        except FAILURES as error:
            await _undelivered(answer, error)
        except Exception:
            log.exception("table %s: an interaction failed", answer.table_id)
            with suppress(*FAILURES):
                await answer.say(
                    tr(
                        "Something went wrong on my side. Your game is safe: "
                        "`/hand` shows where it stands."
                    )
                )


async def _undelivered(answer: Answer, error: Exception) -> None:
    """Whatever was stored, the publisher will show."""
    if not is_unusual(error):  # Those are logged once, where they are met.
        cause = error.code if isinstance(error, discord.HTTPException) else type(error).__name__
        log.warning("table %s: an answer did not reach Discord (%s)", answer.table_id, cause)
    if answer.response.is_owed:
        text = tr("I could not get through to Discord. Nothing is lost, so please try again.")
        if is_lasting(error):
            text = refusal_text(error)
        with suppress(*FAILURES):
            await answer.response.private(Draft(text))


class Router(commands.Cog):
    def __init__(self, runner: InteractionRunner, cogs: Iterable[commands.Cog]) -> None:
        self._runner = runner
        self._handlers: dict[str, tuple[Any, inspect.Signature]] = {
            method.action: (method, inspect.signature(method))
            for cog in cogs
            for _, method in inspect.getmembers(cog, inspect.ismethod)
            if hasattr(method, "action")
        }

    @commands.Cog.listener()
    async def on_interaction(self, interaction: discord.Interaction[Any]) -> None:
        if interaction.type in _PRESSES:
            address = parse_address(cast(dict[str, Any], interaction.data).get("custom_id", ""))
            known = address and self._handlers.get(address.action)
            repeatable = bool(known and known[0].repeatable)
            await self._runner.run(interaction, partial(self._route, address), repeatable)

    async def _route(self, address: Address | None, answer: Answer) -> None:
        if address is None or address.action not in self._handlers or answer.pressed is None:
            raise UnknownButtonError
        handler, signature = self._handlers[address.action]
        try:
            signature.bind(answer, *address.numbers)
        except TypeError:
            raise UnknownButtonError from None
        if handler.private:
            answer.require_private()
        await handler(answer, *address.numbers)
