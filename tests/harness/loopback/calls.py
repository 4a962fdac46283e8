"""The log of what the bot asked of Discord."""

from dataclasses import dataclass
from typing import Literal

from tests.harness.loopback.world import World

RouteKind = Literal[
    "callback",  # the answer to an interaction
    "follow-up",  # a new message through a token
    "token",  # an edit or deletion through a token
    "channel",  # any channel route
    "open-dm",
    "other",
]


@dataclass(slots=True)
class Call:
    method: str
    route: RouteKind
    channel_id: int | None  # for a token, that of its interaction
    status: int | None = None  # None while it hangs, or if the connection was dropped

    @classmethod
    def of(cls, method: str, parts: list[str], world: World) -> "Call":
        match parts:
            case [("interactions" | "webhooks") as root, _, token, *rest]:
                interaction = world.interactions.get(token)
                route = "callback" if root == "interactions" else "token" if rest else "follow-up"
                return cls(method, route, interaction.channel_id if interaction else None)
            case ["channels", channel_id, *_]:
                return cls(method, "channel", int(channel_id))
            case ["users", "@me", "channels"]:
                return cls(method, "open-dm", None)
        return cls(method, "other", None)
