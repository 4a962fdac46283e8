"""A message before it is sent: text, embeds, controls, and pictures not yet drawn."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from hashlib import blake2b
from typing import Any, NamedTuple, TypeVar

import orjson
from discord import ButtonStyle, PartialEmoji

from bot.errors import UnknownButtonError
from cogs.pictures.picture import Picture

Component = dict[str, Any]
Row = list[Component]
T = TypeVar("T")
MOST_CONTENT = 2000
_ADDRESS = re.compile(r"bt:([a-z-]{1,20})((?::[0-9]{1,19}){0,12})")
_LARGEST_NUMBER = 2**63 - 1


@dataclass(frozen=True, slots=True)
class Embed:
    title: str = ""
    text: str = ""
    colour: int = 0x2F8F83
    fields: Sequence[tuple[str, str]] = ()
    footer: str = ""
    url: str = ""
    picture: Picture | None = None

    def as_text(self) -> str:
        fields = (f"**{name}**\n{value}" for name, value in self.fields)
        footer = (f"-# {line}" for line in self.footer.splitlines())
        return "\n".join(
            filter(None, (self.title and f"**{self.title}**", self.text, *fields, *footer))
        )


@dataclass(frozen=True)
class Draft:
    content: str = ""
    embeds: Sequence[Embed] = ()
    rows: Sequence[Row] = ()
    mentions: Sequence[int] = ()  # Only these people may be pinged.
    file: tuple[str, bytes] | None = None
    role: int | None = None  # Only this role may be pinged.
    # If set, the embeds say which turn they show, and are worth an edit only when this changes.
    snapshot_of: str | None = None
    # This is sent instead if a picture cannot be drawn. It tells the same facts, in words.
    without_pictures: Callable[[], "Draft"] | None = field(default=None, repr=False, compare=False)
    # This is the same message with nobody's name in it, for when Discord objects to one.
    without_names: Callable[[], "Draft"] | None = field(default=None, repr=False, compare=False)
    hidden_names: frozenset[str] = frozenset()  # These have been taken out of it.
    plain: bool = False  # Its embeds are sent as ordinary text, since a reader may have them off.

    def changed(self, change: Callable[["Draft"], "Draft"]) -> "Draft":
        """Make a change that must hold even if the draft is sent without its pictures."""
        words = self.without_pictures
        return replace(change(self), without_pictures=(lambda: change(words())) if words else None)

    def as_text(self) -> str:
        """Return all its words as one message, which may be over `MOST_CONTENT`."""
        parts = (self.content, *(embed.as_text() for embed in self.embeds))
        return "\n\n".join(filter(None, parts))

    @cached_property
    def key(self) -> str:
        """A digest of all that is rendered, which changes whenever the message would."""
        shown = list(self.embeds) if self.snapshot_of is None else self.snapshot_of
        return digest(self.content, shown, self.rows, self.mentions, self.file, self.plain)


def digest(*facts: object) -> str:
    """Hash the facts alike in every process. JSON is several times faster than `repr`."""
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


class Address(NamedTuple):
    action: str
    numbers: tuple[int, ...]


def address(action: str, *numbers: int) -> str:
    """Return a control's id, which names an action and where it applies, and grants nothing.

    Posted buttons outlive releases, so an action keeps its name and its numbers for ever.
    """
    return ":".join(["bt", action, *map(str, numbers)])


def parse_address(custom_id: str) -> Address | None:
    found = _ADDRESS.fullmatch(custom_id)
    if found is None:
        return None
    numbers = tuple(map(int, found[2].split(":")[1:]))
    return Address(found[1], numbers) if max(numbers, default=0) <= _LARGEST_NUMBER else None


def numbered(items: Sequence[T], number: int) -> T:
    """Return the item that a button names. The button may be forged, or from another release."""
    if number >= len(items):
        raise UnknownButtonError
    return items[number]


def fits_as_text(draft: Draft) -> bool:
    return len(draft.as_text().encode("utf-16-le")) // 2 <= MOST_CONTENT
