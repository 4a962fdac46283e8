"""Putting people's names, times and places into Discord's markup."""

import re
import string
import unicodedata
from functools import lru_cache

from bot.tables.model import Table
from cogs.pictures.markers import SEAT_MARKERS

NAME_LENGTH = 32
_PUNCTUATION = re.compile(f"[{re.escape(string.punctuation)}]")
_JOINERS = "\u200c\u200d"  # emoji and several scripts need these
_RIGHT_TO_LEFT = ("R", "AL", "AN")


def plain(name: str) -> str:
    """A name for places that show no markup: one line, with no invisible controls."""
    visible = (c for c in name if c in _JOINERS or unicodedata.category(c) not in ("Cc", "Cf"))
    return " ".join("".join(visible).split())[:NAME_LENGTH] or "Player"


@lru_cache(maxsize=4096)
def escape(name: str) -> str:
    """A name that can be no markup, link or mention, nor turn the line around it."""
    text = _PUNCTUATION.sub(r"\\\g<0>", plain(name)).replace("@", "@\u200b")
    if any(unicodedata.bidirectional(c) in _RIGHT_TO_LEFT for c in text):
        return f"\u2068{text}\u2069"
    return text


def names(table: Table) -> list[str]:
    """Each seat's name, behind the marker that stands for it in pictures."""
    return [f"{SEAT_MARKERS[i]} {escape(seat.name)}" for i, seat in enumerate(table.seats)]


def countdown(when: float) -> str:
    return f"<t:{int(when)}:R>"


def link(table: Table) -> str:
    return f"https://discord.com/channels/{table.guild_id or '@me'}/{table.channel_id}"


def place(table: Table) -> str:
    """The game and where it is, as in: CuBirds in #games."""
    where = f" in <#{table.channel_id}>" if table.guild_id else ""
    return f"{table.rules.name}{where}"


def paragraphs(*parts: str) -> str:
    return "\n\n".join(part for part in parts if part)


def lines(*parts: str) -> str:
    return "\n".join(part for part in parts if part)
