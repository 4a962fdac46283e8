"""The one router that every button, menu and form goes through."""

import inspect
from collections.abc import Awaitable, Callable, Iterable
from typing import Any

import discord
from discord.ext import commands

from bot.errors import RefusalError
from cogs.desk import Desk
from cogs.interactions.answer import Answer
from cogs.messages.address import parse_address

_PRESSES = (discord.InteractionType.component, discord.InteractionType.modal_submit)
UNKNOWN_BUTTON = "I don't know that button, so it did nothing. `/help` lists what I can do."


class Router(commands.Cog):
    def __init__(self, desk: Desk, cogs: Iterable[commands.Cog]) -> None:
        self._desk = desk
        self._handlers: dict[str, tuple[Callable[..., Awaitable[None]], inspect.Signature]] = {
            method.action: (method, inspect.signature(method))
            for cog in cogs
            for _, method in inspect.getmembers(cog, inspect.ismethod)
            if hasattr(method, "action")
        }

    @commands.Cog.listener()
    async def on_interaction(self, interaction: discord.Interaction[Any]) -> None:
        if interaction.type in _PRESSES:
            answer = Answer(self._desk, interaction)
            await answer.run(lambda: self._route(answer))

    async def _route(self, answer: Answer) -> None:
        address = parse_address(answer.data.get("custom_id", ""))
        if address is None or address.action not in self._handlers or answer.pressed is None:
            raise RefusalError(UNKNOWN_BUTTON)
        handler, signature = self._handlers[address.action]
        try:
            signature.bind(answer, *address.numbers)
        except TypeError:
            raise RefusalError(UNKNOWN_BUTTON) from None
        await handler(answer, *address.numbers)
