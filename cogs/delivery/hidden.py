"""Why Discord has shown a guest's public reply to them alone, and what they can do about it."""

from typing import Literal

from bot.times import DAY
from cogs.delivery.response import Response
from cogs.delivery.venues import caller_may_send
from games.words import tr

Cause = Literal["permission", "slowmode", "content", "unknown"]
# Discord does not document these numbers, so they only add to what the press itself shows.
_CAUSES: dict[int | None, Cause] = {
    4: "slowmode",
    10: "permission",
    11: "content",
    12: "content",
    14: "content",
    15: "content",
    18: "permission",
}
# Guests may tap days apart.
_PLAINER_FOR: dict[Cause, float] = {"content": 7 * DAY, "unknown": DAY}


def cause_of(response: Response) -> Cause:
    allowed, channel = response.interaction.permissions, response.interaction.channel
    may_send = caller_may_send(response.interaction)
    if response.venue.guild_id and not (may_send and allowed.use_external_apps):
        return "permission"
    if response.why_private:
        return _CAUSES.get(response.why_private, "unknown")
    return "slowmode" if getattr(channel, "slowmode_delay", 0) else "unknown"


def try_plainer_next(response: Response) -> bool:
    """Have the next such reply take a plainer form, if there is one and it may help. Say if so."""
    cause = cause_of(response)
    return cause in _PLAINER_FOR and response.go_plainer(_PLAINER_FOR[cause])


def cause_text(cause: Cause, plainer_next: bool) -> str:
    text = {
        "permission": tr(
            "Discord showed that only to you. To post it here, you need Send Messages and "
            "Use External Apps."
        ),
        "slowmode": tr("Discord showed that only to you, because this chat is in slowmode."),
        "content": tr(
            "Discord showed that only to you, because AutoMod or this server's rules on "
            "pictures stopped it."
        ),
        "unknown": tr(
            "Discord showed that only to you, and did not say why. It may be AutoMod, "
            "or a limit on your account in this server."
        ),
    }[cause]
    return f"{text} {tr('Next time I will post it in a plainer form.')}" if plainer_next else text
