"""Telling Discord's lasting refusals from passing faults, and telling the operator about each."""

import logging
import time
from typing import TypeGuard

import discord
from cachetools import TTLCache

from bot.times import DAY
from games.words import tr

log = logging.getLogger(__name__)

CHANNEL_GONE = (10003, 10004)
MESSAGE_GONE = 10008
NO_SUCH_MEMBER = (10007, 10013)
ALREADY_ANSWERED = 40060
NO_PERMISSION = (50001, 50013)
EDIT_CAP, ARCHIVED, LOCKED = 30046, 50083, 160005
_TOO_FAST = 40003  # This 403 only means "not so quickly".
_DEAD_TOKEN, _TOO_LATE, _CLOSED_DMS = (50027, 10015), 10062, (50007, 50278)
# These are everyday, and no plainer message would help. The lists only save calls and log lines.
_ROUTINE = {
    *(*CHANNEL_GONE, MESSAGE_GONE, ALREADY_ANSWERED, EDIT_CAP, ARCHIVED, LOCKED),
    *(*_DEAD_TOKEN, _TOO_LATE, *_CLOSED_DMS),
}
_QUARANTINED, _TOO_MANY_THREADS = (20026, 340002), 160006
# Nor would it help with these, but the operator should hear of them.
_NOT_ABOUT_FORM = {NO_PERMISSION[0], *_QUARANTINED, _TOO_MANY_THREADS}

APPEAL = "If Discord has quarantined the bot, appeal at https://dis.gd/app-quarantine"
_ADVICE = {
    _QUARANTINED: APPEAL,
    (20031, 200000, 200001): "A word filter objects, most often to a name. Its server can lift it",
    (400001,): "Uploads are limited, in one server or for the bot. Ask at https://dis.gd/contact",
    (
        _TOO_MANY_THREADS,
    ): "The server is at its limit of active threads. Its moderators can close some",
    NO_PERMISSION: "A permission is missing. The server's moderators can grant it",
}
_LOOK_IT_UP = (
    "Look the code up at https://discord.com/developers/docs/topics/opcodes-and-status-codes, "
    "and report it if it lasts"
)


def is_lasting(error: BaseException) -> TypeGuard[discord.HTTPException]:
    """Whether Discord has turned the call down, so that repeating it soon would be no use."""
    if not isinstance(error, discord.HTTPException):
        return False
    return 400 <= error.status < 500 and error.status != 429 and error.code != _TOO_FAST


def is_unusual(error: BaseException) -> TypeGuard[discord.HTTPException]:
    """Whether it is a lasting refusal that is worth a line in the log, and another way."""
    return is_lasting(error) and error.code not in _ROUTINE


def may_be_about_form(error: discord.HTTPException) -> bool:
    return is_unusual(error) and error.code not in _NOT_ABOUT_FORM


def refusal_text(error: discord.HTTPException) -> str:
    return tr("Discord refused my answer (error {code}). Nothing is lost.", code=error.code)


class RefusalLog:
    """Names each code once a day, however many tables meet it."""

    def __init__(self) -> None:
        self._named = TTLCache[int, None](1000, DAY, time.monotonic)

    def note(self, error: discord.HTTPException, what: str, usual_advice: str = "") -> None:
        if error.code in self._named:
            return
        self._named[error.code] = None
        advice = next((text for codes, text in _ADVICE.items() if error.code in codes), "")
        # Discord's own text is left out, as it may quote a player's name.
        log.warning(
            "Discord refused %s (HTTP %d, code %d). Games go on by other means. %s",
            what,
            error.status,
            error.code,
            advice or usual_advice or _LOOK_IT_UP,
        )
