"""Putting people's names, times and places into Discord's markup."""

import re
import string
import unicodedata
from functools import lru_cache

from bot.tables.model import Seat, Table
from cogs.pictures.markers import SEAT_MARKERS
from games.computers import Level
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


def level_name(level: Level) -> str:
    return {"easy": tr("Easy"), "medium": tr("Medium"), "hard": tr("Hard")}[level]


def seat_name(table: Table, index: int) -> str:
    """Return a seat's name, unescaped, and made different from every other seat's."""
    given = [_given_name(seat) for seat in table.seats]
    name, seat = given[index], table.seats[index]
    alike = [i for i, other in enumerate(given) if _visible_part(other) == _visible_part(name)]
    if len(alike) > 1 and seat.handle:
        handle = seat.handle[: NAME_LENGTH - 8]
        name = f"{name[: NAME_LENGTH - len(handle) - 3]} ({handle})"
        alike = [i for i in alike if table.seats[i].handle[: len(handle)] == handle]
    else:
        alike = [i for i in alike if i == index or not table.seats[i].handle]
    number = alike.index(index) + 1
    if number == 1:
        return name
    return tr_in("numbered player", "{name} {number}", name=name[: NAME_LENGTH - 2], number=number)


def _given_name(seat: Seat) -> str:
    if seat.level is None:
        return plain(seat.name) or (tr("A former player") if seat.user_id is None else tr("Player"))
    kinds = {
        "easy": tr("Easy computer"),
        "medium": tr("Medium computer"),
        "hard": tr("Hard computer"),
    }
    return kinds[seat.level]


def names(table: Table) -> list[str]:
    """Return each seat's name, behind the marker that stands for it in pictures."""
    seats = range(len(table.seats))
    return [f"{SEAT_MARKERS[index]} {escape(seat_name(table, index))}" for index in seats]


def countdown(when: float) -> str:
    return f"<t:{int(when)}:R>"


def link(table: Table) -> str:
    if not table.venue.has_channel:
        return ""
    return f"https://discord.com/channels/{table.guild_id or '@me'}/{table.channel_id}"


def place(table: Table) -> str:
    """Name the game and its channel."""
    if table.guild_id is None:
        return table.policy.game_name(table.rules)
    return tr("{game} in {channel}", game=table.rules.name, channel=f"<#{table.channel_id}>")


def paragraphs(*parts: str) -> str:
    return "\n\n".join(part for part in parts if part)


def lines(*parts: str) -> str:
    return "\n".join(part for part in parts if part)
