"""A message for someone who has chosen text only: no pictures, embeds or decorative emoji."""

import unicodedata
from collections.abc import Sequence
from dataclasses import replace

from cogs.messages.draft import Component, Draft


def for_reader(draft: Draft, text_only: bool) -> Draft:
    """Every private message passes through this, so none has to know how its reader likes it."""
    if draft.plain or not text_only:
        return draft
    words = draft.without_pictures() if draft.without_pictures else undecorated(draft, ())
    nameless = draft.without_names
    return replace(
        words, without_names=(lambda: for_reader(nameless(), True)) if nameless else None
    )


def undecorated(draft: Draft, names: Sequence[str]) -> Draft:
    """Remove emoji from controls and the starts of lines, as a screen reader reads them out."""

    def bare_line(line: str) -> str:
        first, _, rest = line.partition(" ")
        is_emoji = first and unicodedata.category(first[0]) == "So"
        return rest if is_emoji and not line.startswith(tuple(names)) else line

    def bare(text: str) -> str:
        return "\n".join(map(bare_line, text.split("\n")))

    rows = [[_without_emoji(control) for control in row] for row in draft.rows]
    embeds = [replace(embed, text=bare(embed.text), picture=None) for embed in draft.embeds]
    return replace(draft, content=bare(draft.content), embeds=embeds, rows=rows, plain=True)


def _without_emoji(control: Component) -> Component:
    kept = {key: value for key, value in control.items() if key != "emoji"}
    if "options" in kept:
        kept["options"] = [_without_emoji(option) for option in kept["options"]]
    return kept
