"""Commands typed out in full, which the page sends as chat and Discord would run."""

import re
from typing import Any

import simcord
from discord import AppCommandOptionType, app_commands

from cogs.demo.stage import Stage

_OPTION = re.compile(r"\s([\w-]+):\s*")
_ADVICE = "I couldn't run that. Type `/`, pick a command from the list, and fill in what it asks."


class TypedCommands:
    def __init__(self, stage: Stage) -> None:
        self._stage, self._answered = stage, set[int]()

    async def run_new(self) -> None:
        """SetupError if the page is busy, and then nothing is lost."""
        stage = self._stage
        people = {person.id: person for person in stage.people}
        for message in list(stage.env.backend.messages.get(stage.channel.id, {}).values()):
            is_command = message.author_id in people and message.content.startswith("/")
            if is_command and message.id not in self._answered:
                await stage.env.settle()
                self._answered.add(message.id)
                try:
                    name, options = self._parse(message.content)
                    await people[message.author_id].slash(stage.channel, name, **options)
                except (LookupError, ValueError, simcord.SetupError):
                    await stage.bot.get_partial_messageable(stage.channel.id).send(_ADVICE)

    def _parse(self, text: str) -> tuple[str, dict[str, Any]]:
        """An option is named, as in `level:easy`, or else given in its order."""
        head, *named = _OPTION.split(text.removeprefix("/"))
        words = head.lower().split()
        tree = self._stage.bot.tree.walk_commands()
        commands = {c.qualified_name: c for c in tree if isinstance(c, app_commands.Command)}
        length = 2 if " ".join(words[:2]) in commands else 1
        command = commands[" ".join(words[:length])]
        parameters = {each.display_name: each for each in command.parameters}
        given = dict(zip([*parameters][: len(words[length:])], words[length:], strict=True))
        given |= zip(named[::2], named[1::2], strict=True)
        values = {key: self._value(parameters[key], value.strip()) for key, value in given.items()}
        return command.qualified_name, values

    def _value(self, parameter: app_commands.Parameter, typed: str) -> object:
        wanted = typed.casefold()
        for choice in parameter.choices:
            if wanted in (choice.name.casefold(), str(choice.value)):
                return choice.value
        if parameter.type is AppCommandOptionType.boolean:
            return {"true": True, "false": False}[wanted]
        if parameter.type is AppCommandOptionType.user:
            return {p.name.casefold(): p for p in self._stage.people}[wanted.removeprefix("@")]
        return int(typed) if parameter.type is AppCommandOptionType.integer else typed
