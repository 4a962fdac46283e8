"""Runs the commands that a guest table offers as buttons."""

import inspect
from dataclasses import dataclass
from typing import Any

from discord import app_commands

from cogs.core.answer import Answer
from cogs.core.cog import TableCog, pressed
from cogs.guests.buttons import COMMANDS_BY_BUTTON, WHILE_OPEN, more_draft
from cogs.messages.draft import numbered


@dataclass(eq=False)
class Guests(TableCog):
    tree: app_commands.CommandTree[Any]

    @pressed("more")
    async def more(self, answer: Answer, table_id: int) -> None:
        await answer.private(more_draft(await self.finder.pressed(answer, table_id)))

    @pressed("command")
    async def run_command(self, answer: Answer, table_id: int, number: int) -> None:
        name, _ = numbered(COMMANDS_BY_BUTTON, number)
        if name != "table":  # A public placeholder may offer that one.
            answer.require_private()
        if name in WHILE_OPEN:  # Otherwise an old menu would act on the channel's next table.
            (await self.finder.pressed(answer, table_id)).require_open()
        command = self.tree.get_command(name)
        assert isinstance(command, app_commands.Command)
        await inspect.unwrap(command.callback)(command.binding, answer)
