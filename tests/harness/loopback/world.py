"""What Discord holds: servers, people, messages, and interactions with their tokens."""

import secrets
import time
from collections.abc import Callable, Sequence

from tests.harness.loopback import payloads
from tests.harness.loopback.endpoint import Endpoint
from tests.harness.loopback.gateway import Gateway
from tests.harness.loopback.model import (
    EPHEMERAL,
    Files,
    GuestChannel,
    Interaction,
    Message,
    Person,
)
from tests.harness.loopback.payloads import Json

ANSWER_WITHIN, TOKEN_LIFE = 3.0, 15 * 60.0
INTERACTION_TOKEN_PREFIX = "interaction-secret-"
_DISCORD_EPOCH_MS = 1_420_070_400_000
_FIRST_GUILD = 200_000_000_000


class World:
    def __init__(self) -> None:
        self.guilds: dict[int, list[int]] = {}
        self.gateway = Gateway(self.guilds)
        self.endpoint = Endpoint()
        self.guild_of: dict[int, int] = {}
        self.threads: list[Json] = []
        self.people: dict[int, Person] = {}
        self.dm_reader: dict[int, Person] = {}
        self.messages: dict[int, Message] = {}
        self.interactions: dict[str, Interaction] = {}
        self.watchers: dict[int, Callable[[Message], None]] = {}  # by channel
        self.guest_channels: dict[int, GuestChannel] = {}
        # Channels of the bot's own servers that only a token can reach, as a private thread.
        self.unreachable: set[int] = set()
        self.installs = {payloads.GUILD_INSTALL}  # those that the application's page allows
        self.now: Callable[[], float] = time.monotonic
        self.answer_within = ANSWER_WITHIN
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

    def add_thread(self, parent_id: int, name: str) -> Json:
        thread_id, guild_id = self.new_id(), self.guild_of[parent_id]
        self.guild_of[thread_id] = guild_id
        self.threads.append(payloads.thread(thread_id, guild_id, parent_id, name))
        return self.threads[-1]

    def channel(self, channel_id: int) -> Json:
        thread = next((each for each in self.threads if each["id"] == str(channel_id)), None)
        where = {"guild_id": str(self.guild_of[channel_id])}
        return thread or payloads.text_channel(channel_id) | where

    def add_group_dm(self, people: Sequence[Person]) -> int:
        channel_id = self.new_id()
        self.guest_channels[channel_id] = GuestChannel(None, list(people))
        return channel_id

    def add_guest_channel(self, commands_only: bool = False) -> int:
        """In a new server, which the bot has not joined."""
        channel_id = self.new_id()
        self.guest_channels[channel_id] = GuestChannel(self.new_id(), [], commands_only)
        return channel_id

    def bot_reaches(self, channel_id: int) -> bool:
        return channel_id not in self.guest_channels and channel_id not in self.unreachable

    def add_person(self, installed: bool = False, shares_server: bool = True) -> Person:
        person = Person(self.new_id(), f"Player {len(self.people) + 1}", self.new_id())
        person.installed, person.shares_server = installed, shares_server
        self.people[person.id] = self.dm_reader[person.dm_channel_id] = person
        return person

    def post(
        self, channel_id: int, body: Json, files: Files, answering: Interaction | None = None
    ) -> Message:
        message_id, flags = self.new_id(), body.get("flags", 0)
        if (guest := self.guest_channels.get(channel_id)) and guest.forces_ephemeral:
            flags |= EPHEMERAL
        private = answering and flags & EPHEMERAL
        reader = answering.person if private else self.dm_reader.get(channel_id)
        json = payloads.blank_message(message_id, channel_id, flags)
        message = self.messages[message_id] = Message(message_id, channel_id, json, reader)
        message.installer = answering.installer if answering else None
        allowed = body.get("allowed_mentions", {}).get("users", ())
        message.pinged = {int(each) for each in allowed if f"<@{each}>" in body.get("content", "")}
        self.edit(message, body, files, "MESSAGE_CREATE")
        return message

    def edit(
        self, message: Message, body: Json, files: Files, event: str = "MESSAGE_UPDATE"
    ) -> None:
        """A file that is neither uploaded nor listed is lost, which is the strictest reading."""
        for key in ("content", "embeds", "components"):
            if key in body:
                message.json[key] = body[key]
        listed = {str(each["id"]) for each in body.get("attachments") or ()}
        kept = [each for each in message.json["attachments"] if str(each["id"]) in listed]
        message.json["attachments"] = kept + [
            payloads.attachment(self.new_id(), name, len(data)) for name, data in files.items()
        ]
        message.downloads = {
            name: data
            for name, data in (message.downloads | files).items()
            if name in message.filenames and not name.endswith(".png")
        }
        self._echo(event, message, message.json)
        if watcher := self.watchers.get(message.channel_id):
            watcher(message)

    def delete(self, message: Message) -> None:
        del self.messages[message.id]
        ids = {"id": str(message.id), "channel_id": str(message.channel_id)}
        self._echo("MESSAGE_DELETE", message, ids)

    def _echo(self, event: str, message: Message, data: Json) -> None:
        """A bot hears of its own public messages, and pays to parse them."""
        if message.reader is None and self.bot_reaches(message.channel_id):
            guild_id = self.guild_of[message.channel_id]
            self.gateway.dispatch(guild_id, event, {**data, "guild_id": str(guild_id)})

    def command(self, person: Person, channel_id: int, name: str, **options: object) -> Interaction:
        if self._needs_user_install(channel_id) and not person.installed:
            raise ValueError(f"{person.name} cannot see the commands there")
        kinds = {str: 3, int: 4, bool: 5}
        given = [{"name": k, "type": kinds[type(v)], "value": v} for k, v in options.items()]
        name, _, inner = name.partition(" ")
        given = [{"name": inner, "type": 1, "options": given}] if inner else given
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
        token, at = INTERACTION_TOKEN_PREFIX + secrets.token_hex(90), self.now() - age
        interaction = self.interactions[token] = Interaction(
            self.new_id(), token, person, channel_id, pressed, at, at + TOKEN_LIFE
        )
        if self._needs_user_install(channel_id):
            interaction.installer = (pressed and pressed.installer) or person
        return interaction

    def _needs_user_install(self, channel_id: int) -> bool:
        guest = self.guest_channels.get(channel_id)
        return guest is not None and not guest.commands_only

    def _interact(
        self, person: Person, channel_id: int, pressed: Message | None, event: Json
    ) -> Interaction:
        interaction = self.issue_token(person, channel_id, pressed)
        interaction.name = event["data"].get("custom_id") or event["data"].get("name", "")
        event.update(
            id=str(interaction.id),
            token=interaction.token,
            version=1,
            application_id=str(payloads.APPLICATION_ID),
            attachment_size_limit=10 << 20,
            channel_id=str(channel_id),
            locale=person.locale,
        )
        guest = self.guest_channels.get(channel_id)
        guild_id = guest.guild_id if guest else self.guild_of.get(channel_id)
        if guild_id and guest:
            allowed = not guest.forces_ephemeral
            event |= payloads.in_guest_server(guild_id, channel_id, person.json, allowed)
        elif guild_id:
            event |= payloads.in_server(guild_id, channel_id, person.json)
            if person.manages_servers:
                event["member"]["permissions"] = str(
                    int(payloads.PERMISSIONS) | payloads.MANAGE_SERVER
                )
        elif guest:
            event |= payloads.in_group_dm(channel_id, person.json, [p.json for p in guest.people])
        else:
            event |= payloads.in_bot_dm(channel_id, person.json)
        event["authorizing_integration_owners"] = _owners(interaction, guild_id)
        if self.endpoint.url:
            self.endpoint.deliver(event)
        else:
            self.gateway.dispatch(guild_id, "INTERACTION_CREATE", event)
        return interaction


def _owners(interaction: Interaction, guild_id: int | None) -> dict[str, str]:
    """Whose installs allow an interaction. In the bot's DM, a server's is given as 0."""
    if interaction.installer:
        return {payloads.USER_INSTALL: str(interaction.installer.id)}
    person, owners = interaction.person, {}
    if guild_id or person.shares_server:
        owners[payloads.GUILD_INSTALL] = str(guild_id or 0)
    if person.installed:
        owners[payloads.USER_INSTALL] = str(person.id)
    return owners
