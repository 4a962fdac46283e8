"""Putting people's names, times and places into Discord's markup."""

import re
import string
import unicodedata
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from bot.tables.model import Seat, Table
from cogs.messages.levels import computer_name
from cogs.messages.nameless import names_are_hidden, unless_hidden
from cogs.pictures.theme import SEAT_MARKERS
from games.words import tr, tr_in

NAME_LENGTH = 32
_PUNCTUATION = re.compile(f"[{re.escape(string.punctuation)}]")
_JOINERS = "\u200c\u200d"  # Emoji and several scripts need these.
_BLANK_LETTERS = "\u115f\u1160\u2800\u3164\uffa0\U0001d159"  # These show as nothing.
_RIGHT_TO_LEFT = ("R", "AL", "AN")


@lru_cache(maxsize=4096)
def plain(name: str, longest: int = NAME_LENGTH) -> str:
    """Return a name on one line, for places with no markup. An invisible name becomes empty."""
    kept = (c for c in name if c in _JOINERS or unicodedata.category(c) not in ("Cc", "Cf"))
    line = " ".join("".join(c for c in kept if c not in _BLANK_LETTERS).split())[:longest]
    return line if _visible_part(line) else ""


@lru_cache(maxsize=4096)
def _visible_part(name: str) -> str:
    """Return the characters by which a reader could tell two names apart."""
    return "".join(c for c in name if unicodedata.category(c)[0] in "LNPS")


@lru_cache(maxsize=4096)
def escape(name: str, longest: int = NAME_LENGTH) -> str:
    """Escape a name, so that it cannot be markup, a link or a mention, or reverse its line."""
    text = _PUNCTUATION.sub(r"\\\g<0>", plain(name, longest)).replace("@", "@\u200b")
    if any(unicodedata.bidirectional(c) in _RIGHT_TO_LEFT for c in text):
        return f"\u2068{text}\u2069"
    return text


def given_name(name: str) -> str:
    """Return a person's name, unescaped, or a word that stands in for it."""
    return plain(unless_hidden(name)) or tr("Player")


def numbered_name(name: str, number: int) -> str:
    return tr_in("numbered player", "{name} {number}", name=name, number=number)


def told_apart(people: Sequence[tuple[str, str]], longest: int = NAME_LENGTH) -> list[str]:
    """Return a different name, unescaped, for each display name and username in a list.

    A name that is shared gets its username, or else a number. Each is cut to `longest` first.
    """
    given = [plain(name, longest) for name, _ in people]
    if names_are_hidden():
        given = [numbered_name(n, i) if n == tr("Player") else n for i, n in enumerate(given, 1)]
    alike, seen, told = Counter(map(_visible_part, given)), Counter[str](), []
    for name, (_, handle) in zip(given, people, strict=True):
        shown = name
        if alike[_visible_part(name)] > 1 and (handle := unless_hidden(handle)[: longest - 8]):
            shown = f"{name[: longest - len(handle) - 3]} ({handle})"
        seen[key := _visible_part(shown)] += 1
        if seen[key] > 1:
            shown = numbered_name(shown[: longest - 2], seen[key])
        told.append(shown)
    return told


def seat_names(seats: Sequence[Seat], longest: int = NAME_LENGTH) -> list[str]:
    return told_apart([(_seat_name(seat), seat.handle) for seat in seats], longest)


def seat_name(table: Table, index: int) -> str:
    return seat_names(table.seats)[index]


def _seat_name(seat: Seat) -> str:
    if seat.level:
        return computer_name(seat.level)
    forgotten = seat.user_id is None or seat.alias is not None
    return tr("A former player") if forgotten and not plain(seat.name) else given_name(seat.name)


def names(table: Table) -> list[str]:
    """Return each seat's name, behind the marker that stands for it in pictures."""
    return [f"{SEAT_MARKERS[i]} {escape(name)}" for i, name in enumerate(seat_names(table.seats))]


def countdown(when: float) -> str:
    return f"<t:{int(when)}:R>"


def moment(when: float) -> str:
    """Discord shows this in each reader's own time zone."""
    return f"<t:{int(when)}:F> ({countdown(when)})"


def link(table: Table) -> str:
    if not table.venue.has_channel:
        return ""
    return f"https://discord.com/channels/{table.guild_id or '@me'}/{table.channel_id}"


def place(table: Table) -> str:
    """Name the game and its channel."""
    if table.guild_id is None or not table.venue.has_channel:
        return table.policy.game_name(table.rules)
    return tr("{game} in {channel}", game=table.rules.name, channel=f"<#{table.channel_id}>")


def paragraphs(*parts: str) -> str:
    return "\n\n".join(part for part in parts if part)


def lines(*parts: str) -> str:
    return "\n".join(part for part in parts if part)
