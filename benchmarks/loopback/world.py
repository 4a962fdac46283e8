"""What Discord holds: servers, people, messages, and interactions with their tokens."""

import asyncio
import secrets
import time
from collections.abc import Callable
from dataclasses import dataclass, field

from benchmarks.loopback import payloads
from benchmarks.loopback.gateway import Gateway
from benchmarks.loopback.payloads import Json

EPHEMERAL = 1 << 6
ANSWER_WITHIN, TOKEN_LIFE = 3.0, 15 * 60.0
INTERACTION_TOKEN_PREFIX = "interaction-secret-"
_DISCORD_EPOCH_MS = 1_420_070_400_000
_FIRST_GUILD = 200_000_000_000

Files = dict[str, bytes]


@dataclass(slots=True, eq=False)
class Person:
    id: int
    name: str
    dm_channel_id: int
    dms_open: bool = True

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

    @property
    def ephemeral(self) -> bool:
        return bool(self.json["flags"] & EPHEMERAL)


@dataclass(slots=True, eq=False)
class Interaction:
    id: int
    token: str
    person: Person
    channel_id: int
    pressed: Message | None
    sent_at: float
    expires_at: float
    acknowledged_at: float | None = None
    original: Message | None = None
    follow_ups: tuple[int, ...] = ()
    # The first message that the bot made or changed in answer. A deferral is not one.
    answer: "asyncio.Future[Message]" = field(default_factory=asyncio.Future)

    def answered_with(self, message: Message) -> None:
        if not self.answer.done():
            self.answer.set_result(message)


class World:
    def __init__(self) -> None:
        self.guilds: dict[int, list[int]] = {}
        self.gateway = Gateway(self.guilds)
        self.guild_of: dict[int, int] = {}
        self.people: dict[int, Person] = {}
        self.dm_reader: dict[int, Person] = {}
        self.messages: dict[int, Message] = {}
        self.interactions: dict[str, Interaction] = {}
        self.watchers: dict[int, Callable[[Message], None]] = {}  # by channel
        self._last_id = 0

    def new_id(self) -> int:
        self._last_id = max(self._last_id + 1, int(time.time() * 1000 - _DISCORD_EPOCH_MS) << 22)
        return self._last_id

    def add_guild(self) -> int:
        """Servers fall on the shards in rotation, starting with shard 0 of two."""
        guild_id = (_FIRST_GUILD + len(self.guilds)) << 22
        self.guilds[guild_id] = []
        return guild_id

    def add_channel(self, guild_id: int) -> int:
        channel_id = self.new_id()
        self.guilds[guild_id].append(channel_id)
        self.guild_of[channel_id] = guild_id
        return channel_id

    def add_person(self) -> Person:
        person = Person(self.new_id(), f"Player {len(self.people) + 1}", self.new_id())
        self.people[person.id] = self.dm_reader[person.dm_channel_id] = person
        return person

    def post(
        self, channel_id: int, body: Json, files: Files, caller: Person | None = None
    ) -> Message:
        message_id, flags = self.new_id(), body.get("flags", 0)
        reader = caller if flags & EPHEMERAL else self.dm_reader.get(channel_id)
        json = payloads.blank_message(message_id, channel_id, flags)
        message = self.messages[message_id] = Message(message_id, channel_id, json, reader)
        self.edit(message, body, files, "MESSAGE_CREATE")
        return message

    def edit(
        self, message: Message, body: Json, files: Files, event: str = "MESSAGE_UPDATE"
    ) -> None:
        for key in ("content", "embeds", "components"):
            if key in body:
                message.json[key] = body[key]
        if "attachments" in body:
            message.json["attachments"] = [
                payloads.attachment(self.new_id(), name, len(data)) for name, data in files.items()
            ]
            message.downloads = {n: data for n, data in files.items() if not n.endswith(".png")}
        self._echo(event, message, message.json)
        if watcher := self.watchers.get(message.channel_id):
            watcher(message)

    def delete(self, message: Message) -> None:
        del self.messages[message.id]
        ids = {"id": str(message.id), "channel_id": str(message.channel_id)}
        self._echo("MESSAGE_DELETE", message, ids)

    def _echo(self, event: str, message: Message, data: Json) -> None:
        """A bot hears of its own public messages, and pays to parse them."""
        if message.reader is None:
            guild_id = self.guild_of[message.channel_id]
            self.gateway.dispatch(guild_id, event, {**data, "guild_id": str(guild_id)})

    def command(self, person: Person, channel_id: int, name: str, **options: object) -> Interaction:
        kinds = {str: 3, int: 4, bool: 5}
        given = [{"name": k, "type": kinds[type(v)], "value": v} for k, v in options.items()]
        data = {"id": "1", "name": name, "type": 1, "options": given}
        return self._interact(person, channel_id, None, {"type": 2, "data": data})

    def press(self, person: Person, message: Message, button: Json) -> Interaction:
        if message.reader not in (None, person):
            raise ValueError(f"{person.name} cannot see that message")
        data = {"custom_id": button["custom_id"], "component_type": 2}
        event = {"type": 3, "data": data, "message": message.json}
        return self._interact(person, message.channel_id, message, event)

    def issue_token(
        self, person: Person, channel_id: int, pressed: Message | None, age: float = 0.0
    ) -> Interaction:
        token, at = INTERACTION_TOKEN_PREFIX + secrets.token_hex(90), time.monotonic() - age
        interaction = self.interactions[token] = Interaction(
            self.new_id(), token, person, channel_id, pressed, at, at + TOKEN_LIFE
        )
        return interaction

    def _interact(
        self, person: Person, channel_id: int, pressed: Message | None, event: Json
    ) -> Interaction:
        interaction = self.issue_token(person, channel_id, pressed)
        event.update(
            id=str(interaction.id),
            token=interaction.token,
            version=1,
            application_id=str(payloads.APPLICATION_ID),
            attachment_size_limit=10 << 20,
            app_permissions=payloads.PERMISSIONS,
            channel_id=str(channel_id),
        )
        if guild_id := self.guild_of.get(channel_id):
            channel, member = payloads.text_channel(channel_id), payloads.member(person.json)
            event.update(guild_id=str(guild_id), channel=channel, member=member)
        else:
            event.update(channel=payloads.dm_channel(channel_id, person.json), user=person.json)
        self.gateway.dispatch(guild_id, "INTERACTION_CREATE", event)
        return interaction
