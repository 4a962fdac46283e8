"""A message before it is sent: text, embeds, controls, and pictures not yet drawn."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from hashlib import blake2b
from typing import Any

import orjson
from discord import ButtonStyle, PartialEmoji

from cogs.pictures.picture import Picture

Component = dict[str, Any]
Row = list[Component]


@dataclass(frozen=True, slots=True)
class Embed:
    title: str = ""
    text: str = ""
    colour: int = 0x2F8F83
    fields: Sequence[tuple[str, str]] = ()
    footer: str = ""
    url: str = ""
    picture: Picture | None = None


@dataclass(frozen=True)
class Draft:
    content: str = ""
    embeds: Sequence[Embed] = ()
    rows: Sequence[Row] = ()
    mentions: Sequence[int] = ()  # Only these people may be pinged.
    file: tuple[str, bytes] | None = None
    # If set, the embeds say which turn they show, and are worth an edit only when this changes.
    snapshot_of: str | None = None
    # What to send instead if a picture cannot be drawn. It tells the same facts, in words.
    without_pictures: Callable[[], "Draft"] | None = field(default=None, repr=False, compare=False)

    @cached_property
    def key(self) -> str:
        """Made from all that is rendered, so it changes whenever the message would."""
        shown = list(self.embeds) if self.snapshot_of is None else self.snapshot_of
        return digest(self.content, shown, self.rows, self.mentions, self.file)


def digest(*facts: object) -> str:
    """The same for the same facts in every process. JSON is several times faster than `repr`."""
    return blake2b(
        orjson.dumps(facts, _as_json, orjson.OPT_NON_STR_KEYS), digest_size=10
    ).hexdigest()


def _as_json(value: Any) -> object:
    if isinstance(value, tuple):
        return [type(value).__name__, *value]
    if isinstance(value, partial):
        return value.func, value.args, value.keywords
    return f"{value.__module__}.{value.__name__}" if callable(value) else repr(value)


def _emoji(emoji: str | None) -> Component:
    return {"emoji": PartialEmoji.from_str(emoji).to_dict()} if emoji else {}


def button(
    label: str,
    custom_id: str,
    style: ButtonStyle = ButtonStyle.secondary,
    emoji: str | None = None,
    disabled: bool = False,
) -> Component:
    look = {"style": style.value, "label": label, **_emoji(emoji)}
    return {"type": 2, "custom_id": custom_id, "disabled": disabled, **look}


def option(label: str, value: str, emoji: str | None = None, chosen: bool = False) -> Component:
    return {"label": label, "value": value, "default": chosen, **_emoji(emoji)}


def select(custom_id: str, placeholder: str, options: Sequence[Component], most: int = 1) -> Row:
    menu = {"type": 3, "custom_id": custom_id, "placeholder": placeholder, "options": options}
    return [{**menu, "min_values": 1, "max_values": most}]
