"""The things that Discord holds."""

import asyncio
from dataclasses import dataclass, field

from tests.harness.loopback import payloads
from tests.harness.loopback.payloads import Json

EPHEMERAL = 1 << 6

Files = dict[str, bytes]


@dataclass(slots=True, eq=False)
class Person:
    id: int
    name: str
    dm_channel_id: int
    dms_open: bool = True
    installed: bool = False  # has added the application to their own account
    shares_server: bool = True  # with the bot
    locale: str = "en-US"
    manages_servers: bool = False

    @property
    def json(self) -> Json:
        return payloads.user(self.id, self.name)


@dataclass(slots=True, eq=False)
class Message:
    id: int
    channel_id: int
    json: Json
    reader: Person | None  # of a DM or an ephemeral message
    downloads: Files = field(default_factory=dict)  # pictures are not kept
    installer: Person | None = None  # by whose install it was posted
    pinged: set[int] = field(default_factory=set)  # as it was posted, for an edit pings nobody

    @property
    def ephemeral(self) -> bool:
        return bool(self.json["flags"] & EPHEMERAL)

    @property
    def filenames(self) -> set[str]:
        return {attachment["filename"] for attachment in self.json["attachments"]}

    @property
    def missing_pictures(self) -> list[str]:
        """The files that its embeds point at, and that it does not have."""
        urls = (
            embed[place]["url"]
            for embed in self.json["embeds"] or ()
            for place in ("image", "thumbnail")
            if place in embed
        )
        wanted = (url.partition("://")[2] for url in urls if url.startswith("attachment://"))
        return [name for name in wanted if name not in self.filenames]


@dataclass(slots=True, eq=False)
class Interaction:
    id: int
    token: str
    person: Person
    channel_id: int
    pressed: Message | None
    sent_at: float
    expires_at: float
    installer: Person | None = None  # set if only that person's install allows it
    name: str = ""  # the button's id, or the command
    acknowledged_at: float | None = None
    original: Message | None = None
    follow_ups: tuple[int, ...] = ()
    followed_by: Message | None = None  # the latest of those
    # The first message that the bot made or changed in answer. A deferral is not one.
    answer: "asyncio.Future[Message]" = field(default_factory=asyncio.Future)

    def answered_with(self, message: Message) -> None:
        if not self.answer.done():
            self.answer.set_result(message)

    async def answer_within(self, seconds: float) -> Message | None:
        await asyncio.wait([self.answer], timeout=seconds)
        return self.answer.result() if self.answer.done() else None


@dataclass(slots=True, eq=False)
class GuestChannel:
    """A group DM, or a channel of a server that the bot has not joined."""

    guild_id: int | None
    people: list[Person]  # of a group DM
    commands_only: bool = False  # the server installed the commands, without the bot
    forces_ephemeral: bool = False  # as without Use External Apps
