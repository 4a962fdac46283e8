"""Make up for the ways in which simcord's page differs from Discord. docs/demo.md lists them."""

import re
from collections.abc import Iterator
from itertools import count
from textwrap import shorten
from typing import Any

import simcord
from discord import AppCommandOptionType, app_commands
from simcord.preview import Preview

from cogs.demo.stage import Stage

_COMMAND_LINE = 36  # A name and description any longer push the send arrow off a phone.
_SELECT = 3
_FIRST_MENU_ID = 1000  # This is above any id that a message's controls get by default.
_OPTION = re.compile(r"\s([\w-]+):\s*")
_ADVICE = "I couldn't run that. Type `/`, pick a command from the list, and fill in what it asks."


async def shorten_descriptions(stage: Stage) -> None:
    """Shorten the descriptions that the page lists. The bot's own command tree is left whole."""
    bot = stage.bot
    listed: list[Any] = [_shortened(each.to_dict(bot.tree)) for each in bot.tree.get_commands()]
    await bot.http.bulk_upsert_global_commands(bot.application_id or 0, listed)


def _shortened(entry: dict[str, Any], path: str = "") -> dict[str, Any]:
    """Shorten a description to fit beside a command's whole path, or beside an option's name."""
    if "options" in entry:
        name = f"{path}{entry['name']} "
        entry = {**entry, "options": [_shortened(each, name) for each in entry["options"]]}
    else:
        name = entry["name"]
    room = max(1, _COMMAND_LINE - len(name))
    return {**entry, "description": shorten(entry["description"], room, placeholder="…")}


class PageFixes:
    """This makes the changes that the simulated channel and its pages need before each refresh."""

    def __init__(self, stage: Stage, preview: Preview) -> None:
        self._stage, self._preview = stage, preview
        self._menu_ids = count(_FIRST_MENU_ID)
        self._newest: dict[str, int] = {}  # This holds each page's newest message.

    def apply(self) -> None:
        for message in self._stage.env.backend.messages.get(self._stage.channel.id, {}).values():
            for menu in _menus(message.components):
                # The page keeps a menu's ticks under its id, however the message is edited.
                if menu.get("id", 0) < _FIRST_MENU_ID:
                    menu["id"] = next(self._menu_ids)
            for embed in message.embeds:
                if "description" in embed:  # The page resolves no mentions in a description.
                    embed["description"] = self._with_channel_names(embed["description"])
        self._scroll_to_newest()

    def _with_channel_names(self, text: str) -> str:
        names = {each.mention: f"#{name}" for name, each in self._stage.guild.channels.items()}
        return re.sub(r"<#\d+>", lambda found: names.get(found[0], found[0]), text)

    def _scroll_to_newest(self) -> None:
        """Scroll each page to the newest message, through private fields as `show` cannot."""
        for page in self._preview._pages.values():
            history = self._stage.channel.history(viewer=page.viewer)
            if history and history[-1].id > self._newest.get(page.id, 0):
                page.target_id = page.window_end_id = self._newest[page.id] = history[-1].id


def _menus(rows: list[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    return (part for row in rows for part in row["components"] if part["type"] == _SELECT)


class TypedCommands:
    """This runs commands that are typed out in full, which the page sends as mere chat."""

    def __init__(self, stage: Stage) -> None:
        self._stage, self._answered = stage, set[int]()

    async def run_new(self) -> None:
        """Run new commands. If the page is busy, raise SetupError and keep them for later."""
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
