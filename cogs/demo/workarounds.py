"""Where simcord's page differs from Discord, what the demo does about it. See docs/demo.md."""

import re
from collections.abc import Iterator
from itertools import count
from textwrap import shorten
from typing import Any

from simcord.preview import Preview

from cogs.demo.stage import Stage

_COMMAND_LINE = 36  # characters of name and description that leave the send arrow on a phone
_SELECT = 3
_FIRST_MENU_ID = 1000  # above any that a message's controls are given by default


async def shorten_descriptions(stage: Stage) -> None:
    """Only as the page lists them: the bot's own tree, which **Commands** reads, is left whole."""
    bot = stage.bot
    listed: list[Any] = [_shortened(each.to_dict(bot.tree)) for each in bot.tree.get_commands()]
    await bot.http.bulk_upsert_global_commands(bot.application_id or 0, listed)


def _shortened(entry: dict[str, Any], path: str = "") -> dict[str, Any]:
    """A command, whose line shows its whole path, or an option, whose line shows its name."""
    if "options" in entry:
        name = f"{path}{entry['name']} "
        entry = {**entry, "options": [_shortened(each, name) for each in entry["options"]]}
    else:
        name = entry["name"]
    room = max(1, _COMMAND_LINE - len(name))
    return {**entry, "description": shorten(entry["description"], room, placeholder="…")}


class Retouching:
    """Changes to the simulated channel and its pages, made before each refresh."""

    def __init__(self, stage: Stage, preview: Preview) -> None:
        self._stage, self._preview = stage, preview
        self._menu_ids = count(_FIRST_MENU_ID)
        self._newest: dict[str, int] = {}  # by page

    def apply(self) -> None:
        for message in self._stage.env.backend.messages.get(self._stage.channel.id, {}).values():
            for menu in _menus(message.components):
                # The page keeps a menu's ticks under its id, however the message is edited.
                if menu.get("id", 0) < _FIRST_MENU_ID:
                    menu["id"] = next(self._menu_ids)
            for embed in message.embeds:
                if "description" in embed:  # where the page resolves no mention
                    embed["description"] = self._with_channel_names(embed["description"])
        self._bring_news_into_view()

    def _with_channel_names(self, text: str) -> str:
        names = {each.mention: f"#{name}" for name, each in self._stage.guild.channels.items()}
        return re.sub(r"<#\d+>", lambda found: names.get(found[0], found[0]), text)

    def _bring_news_into_view(self) -> None:
        """`Preview.show` moves no browser's page, so this reaches inside the pinned release."""
        for page in self._preview._pages.values():
            history = self._stage.channel.history(viewer=page.viewer)
            if history and history[-1].id > self._newest.get(page.id, 0):
                page.target_id = page.window_end_id = self._newest[page.id] = history[-1].id


def _menus(rows: list[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    return (part for row in rows for part in row["components"] if part["type"] == _SELECT)
