"""Where a table lives, and what follows from that."""

from dataclasses import dataclass
from typing import Literal

VenueKind = Literal["server", "dm", "guest", "private"]
# These keep the bot from posting in a server's channel, though no moderator has forbidden it to.
Absence = Literal["not_a_member", "private_thread", "voice"]


@dataclass(frozen=True, slots=True)
class Venue:
    # A "server" table is in a server's channel, and a "dm" table in the bot's DM with one person.
    # A "guest" table is in a chat where the bot can only answer interactions.
    # A "private" table shows only in its player's panel, and its channel id is a negative stand-in.
    kind: VenueKind
    channel_id: int
    guild_id: int | None = None
    bot_in_guild: bool = True

    @property
    def has_channel(self) -> bool:
        return self.kind != "private"

    @property
    def is_shared(self) -> bool:
        """Whether others can see the channel, so that no hand may be shown in it."""
        return self.kind in ("server", "guest")

    @property
    def bot_can_post(self) -> bool:
        return self.kind in ("server", "dm")

    @property
    def ruled_by(self) -> int | None:
        """The server whose settings and bars apply. One without the bot can set none."""
        return self.guild_id if self.bot_in_guild else None

    @property
    def ladder(self) -> int | None:
        """The server whose results and ratings a game here counts toward."""
        return self.guild_id if self.kind == "server" else None
