"""Messages without pictures: for those who prefer text, and when a picture cannot be drawn."""

import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import replace

from cogs.messages.draft import Component, Draft
from cogs.messages.scene import Scene
from games.words import current_language, in_language


def shown(
    scene: Scene, pictured: Callable[[Scene], Draft], worded: Callable[[Scene], Draft]
) -> Draft:
    """The message as its reader prefers it. One with pictures can fall back on words."""
    language, bare = current_language(), scene._replace(icons=None)

    def in_words() -> Draft:
        with in_language(language):
            return undecorated(worded(bare), bare.who)

    return in_words() if scene.text_only else replace(pictured(scene), without_pictures=in_words)


def undecorated(draft: Draft, names: Sequence[str]) -> Draft:
    """With no emoji on a control or before a line, as a screen reader would read each one out."""

    def bare_line(line: str) -> str:
        first, _, rest = line.partition(" ")
        is_emoji = first and unicodedata.category(first[0]) == "So"
        return rest if is_emoji and not line.startswith(tuple(names)) else line

    def bare(text: str) -> str:
        return "\n".join(map(bare_line, text.split("\n")))

    rows = [[_without_emoji(control) for control in row] for row in draft.rows]
    embeds = [replace(embed, text=bare(embed.text), picture=None) for embed in draft.embeds]
    return replace(draft, content=bare(draft.content), embeds=embeds, rows=rows)


def _without_emoji(control: Component) -> Component:
    kept = {key: value for key, value in control.items() if key != "emoji"}
    if "options" in kept:
        kept["options"] = [_without_emoji(option) for option in kept["options"]]
    return kept
