"""How a simulated person reads a message, and which of its buttons they fancy."""

import random
import re
from typing import NamedTuple

from tests.harness.loopback.model import Message
from tests.harness.loopback.payloads import Json

GAME_OVER = 10**6  # as a turn's number, later than any other
_STAGE = re.compile(r" · (?:turn (\d+)|game over)$")
_COUNT = re.compile(r"\d+(?= [a-z])|(?<=\+)\d+")
_PLACE = re.compile(r"^Row \d \w+")
_GREEN, _BLUE = 3, 1


class Control(NamedTuple):
    """What a button's id says. Only the checks need this; choosing goes by label and colour."""

    action: str
    table_id: int
    step: int
    place: int  # among the legal moves


def buttons(message: Message) -> list[Json]:
    parts = (part for row in message.json["components"] for part in row["components"])
    return [part for part in parts if part["type"] == 2 and not part.get("disabled")]


def labelled(message: Message, label: str) -> Json | None:
    return next((button for button in buttons(message) if button["label"] == label), None)


def doing(message: Message, action: str) -> Json | None:
    return next((b for b in buttons(message) if b["custom_id"].startswith(f"bt:{action}:")), None)


def table_named(message: Message) -> int | None:
    """By the first button that names one. Others begin with a small number, such as a game's."""
    ids = (button["custom_id"].split(":") for button in buttons(message))
    return next((int(parts[2]) for parts in ids if parts[2:] and int(parts[2]) >> 22), None)


def turn_buttons(message: Message) -> list[Json]:
    return [b for b in buttons(message) if b["custom_id"].startswith(("bt:move:", "bt:pick:"))]


def control(button: Json) -> Control:
    _, action, *numbers = button["custom_id"].split(":")
    return Control(action, *map(int, numbers))


def turn_shown(message: Message) -> int | None:
    """The number of the turn that a table or hand is waiting on, counting from 1."""
    stages = (_STAGE.search(embed.get("title", "")) for embed in message.json["embeds"])
    found = next(filter(None, stages), None)
    return None if found is None else int(found[1] or GAME_OVER)


def fancy(choices: list[Json], rng: random.Random) -> Json:
    """Lay a species you hold few of, where it takes most; always draw; always flock."""

    def appeal(button: Json) -> tuple[int, float]:
        birds = sum(map(int, _COUNT.findall(_PLACE.sub("", button["label"]).rpartition(":")[2])))
        if button["style"] == _GREEN:
            return 2, birds + rng.random()
        return button["style"] == _BLUE, 1.5 * rng.random() - birds

    return max(choices, key=appeal)
