"""The one router that every button, menu and form goes through."""

import inspect
from collections.abc import Awaitable, Callable, Iterable
from typing import Any

import discord
from discord.ext import commands

from bot.errors import UnknownButtonError
from cogs.core.answer import Answer
from cogs.core.runner import InteractionRunner
from cogs.messages.draft import parse_address

_PRESSES = (discord.InteractionType.component, discord.InteractionType.modal_submit)


class Router(commands.Cog):
    def __init__(self, runner: InteractionRunner, cogs: Iterable[commands.Cog]) -> None:
        self._runner = runner
        self._handlers: dict[str, tuple[Callable[..., Awaitable[None]], inspect.Signature]] = {
            method.action: (method, inspect.signature(method))
            for cog in cogs
            for _, method in inspect.getmembers(cog, inspect.ismethod)
            if hasattr(method, "action")
        }

    @commands.Cog.listener()
    async def on_interaction(self, interaction: discord.Interaction[Any]) -> None:
        if interaction.type in _PRESSES:
            await self._runner.run(interaction, self._route)

    async def _route(self, answer: Answer) -> None:
        address = parse_address(answer.data.get("custom_id", ""))
        if address is None or address.action not in self._handlers or answer.pressed is None:
            raise UnknownButtonError
        handler, signature = self._handlers[address.action]
        try:
            signature.bind(answer, *address.numbers)
        except TypeError:
            raise UnknownButtonError from None
        await handler(answer, *address.numbers)
