"""What each of Discord's REST routes does to the world."""

from tests.harness.loopback import payloads
from tests.harness.loopback.model import Files, Interaction, Message
from tests.harness.loopback.payloads import Json
from tests.harness.loopback.refusals import RefusedError
from tests.harness.loopback.sent import Sent
from tests.harness.loopback.world import World

_REPLY, _DEFER_REPLY, _DEFER_UPDATE, _UPDATE = 4, 5, 6, 7
_ENTRY_POINT = 4
_NONCE_LIFE = 180.0
_USER_INSTALL_FOLLOW_UPS = 5


class Routes:
    def __init__(self, world: World) -> None:
        self._world = world
        self._nonces: dict[tuple[int, str], tuple[float, Message]] = {}
        self._emojis: list[Json] = []
        self.command_syncs: list[list[str]] = []
        self.commands: list[Json] = []  # as last synced
        self.lost_pictures = 0  # embeds that a call left pointing at a missing file
        self.sent = Sent()

    def call(self, method: str, parts: list[str], body: Json, files: Files) -> object:
        """The reply's JSON, or None for no content."""
        world = self._world
        match method, *parts:
            case "POST", "interactions", _, token, "callback":
                return self._callback(token, body, files)
            case "POST", "webhooks", _, token:
                return self._follow_up(self._live(token), body, files).json
            case (("PATCH" | "DELETE"), "webhooks", _, token, "messages", which):
                interaction = self._live(token)
                message = self._own_message(interaction, which)
                reply = self._change(method, message, body, files)
                interaction.answered_with(message)
                return reply
            case _, "channels", channel_id, *_ if not world.bot_reaches(int(channel_id)):
                raise RefusedError(403, 50001, "Missing Access")
            case "POST", "channels", channel_id, "messages":
                return self._send(int(channel_id), body, files).json
            case (("PATCH" | "DELETE"), "channels", channel_id, "messages", message_id):
                found = world.messages.get(int(message_id))
                if found is None or found.ephemeral or found.channel_id != int(channel_id):
                    raise RefusedError(404, 10008, "Unknown Message")
                return self._change(method, found, body, files)
            case "POST", "channels", channel_id, "threads":
                return world.add_thread(int(channel_id), body["name"])
            case _, "guilds", guild_id, *_ if int(guild_id) not in world.guilds:
                raise RefusedError(404, 10004, "Unknown Guild")
            case "GET", "guilds", guild_id, "channels":
                return [world.channel(each) for each in world.guilds[int(guild_id)]]
            case "GET", "guilds", guild_id, "threads", "active":
                threads = [each for each in world.threads if each["guild_id"] == guild_id]
                return {"threads": threads, "members": []}
            case "GET", "guilds", guild_id:  # Only the gateway sends channels and members.
                return payloads.guild(int(guild_id), ()) | {"members": []}
            case "GET", "guilds", _, "members", user_id:
                person = world.people.get(int(user_id))
                return payloads.member(person.json if person else payloads.BOT_USER)
            case "GET", "channels", channel_id if int(channel_id) in world.guild_of:
                return world.channel(int(channel_id))
            case "POST", "users", "@me", "channels":
                person = world.people[int(body["recipient_id"])]
                return payloads.dm_channel(person.dm_channel_id, person.json)
            case "GET", "users", "@me":
                return payloads.BOT_USER
            case ("GET", "oauth2", "applications", "@me") | ("GET", "applications", "@me"):
                return payloads.application(world.installs) | world.endpoint.application_fields
            case "GET", "gateway", "bot":
                limit = {"total": 1000, "remaining": 1000, "reset_after": 0, "max_concurrency": 1}
                return {"url": world.gateway.url, "shards": 1, "session_start_limit": limit}
            case "GET", "applications", _, "commands":
                return self.commands
            case "PUT", "applications", _, "commands":
                if any(c["type"] == _ENTRY_POINT and c not in body["items"] for c in self.commands):
                    raise RefusedError(400, 50240, "You cannot remove the Entry Point command")
                self.command_syncs.append([command["name"] for command in body["items"]])
                self.commands = body["items"]
                return []
            case "GET", "applications", _, "emojis":
                return {"items": self._emojis}
            case "POST", "applications", _, "emojis":
                if any(emoji["name"] == body["name"] for emoji in self._emojis):
                    raise RefusedError(400, 50035, "An emoji with this name already exists.")
                self._emojis.append({"id": str(world.new_id()), "name": body["name"]})
                return self._emojis[-1]
        raise RefusedError(404, 0, "404: Not Found")

    def _callback(self, token: str, body: Json, files: Files) -> Json:
        interaction, now = self._world.interactions.get(token), self._world.now()
        if interaction and interaction.acknowledged_at is not None:
            raise RefusedError(400, 40060, "Interaction has already been acknowledged.")
        if interaction is None or now > interaction.sent_at + self._world.answer_within:
            raise RefusedError(404, 10062, "Unknown interaction")
        kind, data = body["type"], body.get("data") or {}
        if kind in (_REPLY, _DEFER_REPLY):
            message = self._post(interaction.channel_id, data, files, interaction)
        elif kind in (_UPDATE, _DEFER_UPDATE) and interaction.pressed:
            message = interaction.pressed
            if message.id not in self._world.messages:
                raise RefusedError(404, 10008, "Unknown Message")
            if kind == _UPDATE:
                self._edit(message, data, files)
        else:
            raise RefusedError(400, 50035, "Invalid Form Body")
        interaction.acknowledged_at, interaction.original = now, message
        if kind in (_REPLY, _UPDATE):
            interaction.answered_with(message)
        about = {"id": str(interaction.id), "type": 3, "response_message_id": str(message.id)}
        about["response_message_ephemeral"] = message.ephemeral
        return {"interaction": about, "resource": {"type": kind, "message": message.json}}

    def _live(self, token: str) -> Interaction:
        interaction = self._world.interactions.get(token)
        if interaction is None or interaction.acknowledged_at is None:
            raise RefusedError(404, 10015, "Unknown Webhook")
        if self._world.now() > interaction.expires_at:
            raise RefusedError(401, 50027, "Invalid Webhook Token")
        return interaction

    def _own_message(self, interaction: Interaction, which: str) -> Message:
        """A token reaches its own message and its follow-ups, and no other."""
        original_id = interaction.original.id if interaction.original else 0
        message_id = original_id if which == "@original" else int(which)
        message = self._world.messages.get(message_id)
        if message is None or message_id not in (original_id, *interaction.follow_ups):
            raise RefusedError(404, 10008, "Unknown Message")
        return message

    def _follow_up(self, interaction: Interaction, body: Json, files: Files) -> Message:
        if interaction.installer and len(interaction.follow_ups) >= _USER_INSTALL_FOLLOW_UPS:
            raise RefusedError(400, 40094, "This interaction has hit the maximum of follow-ups")
        if interaction.channel_id not in self._world.guest_channels:
            self._require_writable(interaction.channel_id)
        message = self._post(interaction.channel_id, body, files, interaction)
        interaction.follow_ups += (message.id,)
        interaction.followed_by = message
        self.sent.note_follow_up(message)
        interaction.answered_with(message)
        return message

    def _send(self, channel_id: int, body: Json, files: Files) -> Message:
        self._require_writable(channel_id)
        key, now = (channel_id, str(body.get("nonce"))), self._world.now()
        earlier = self._nonces.get(key)
        if body.get("enforce_nonce") and earlier and now < earlier[0] + _NONCE_LIFE:
            return earlier[1]
        message = self._post(channel_id, body, files)
        if "nonce" in body:
            self._nonces[key] = now, message
        return message

    def _require_writable(self, channel_id: int) -> None:
        reader = self._world.dm_reader.get(channel_id)
        if reader is None and channel_id not in self._world.guild_of:
            raise RefusedError(404, 10003, "Unknown Channel")
        if reader and not reader.dms_open:
            raise RefusedError(403, 50007, "Cannot send messages to this user")
        if reader and not (reader.shares_server or reader.installed):
            raise RefusedError(403, 50278, "Cannot send messages to this user: no mutual guilds")

    def _post(
        self, channel_id: int, body: Json, files: Files, answering: Interaction | None = None
    ) -> Message:
        message = self._world.post(channel_id, body, files, answering)
        self.lost_pictures += len(message.missing_pictures)
        self.sent.note(message, body, files)
        return message

    def _edit(self, message: Message, body: Json, files: Files) -> None:
        self._world.edit(message, body, files)
        self.lost_pictures += len(message.missing_pictures)
        self.sent.note(message, body, files)

    def _change(self, method: str, message: Message, body: Json, files: Files) -> Json | None:
        if method == "DELETE":
            self._world.delete(message)
            return None
        self._edit(message, body, files)
        return message.json
