"""Each kind of call that Discord might refuse, and people who play on by what they can see."""

from cogs.delivery.transport import SILENT
from tests.harness import simulator
from tests.harness.club import controls, text

NAME = "Rudeword"


def kinds_of_call(club):
    """Every kind but the plain, private answer to a press."""
    dms = {str(person.dm.id) for person in club.people}

    def by_bot(method, in_dm):
        def matches(used, path, *_):
            parts = path.split("/")
            in_place = parts[1] == "channels" and (parts[2] in dms) == in_dm
            return used == method and in_place and parts[3:4] == ["messages"]

        return matches

    def by_token(method):
        return lambda used, path, *_: used == method and path.startswith("/webhooks/")

    def callback(*types):
        return lambda _, path, body, __: path.endswith("/callback") and body["type"] in types

    def public_reply(method, path, body, files):
        return callback(4)(method, path, body, files) and not body["data"].get("flags")

    return {
        "upload": lambda _, __, ___, files: bool(files),
        "embed": lambda _, __, body, ___: bool(body.get("data", body).get("embeds")),
        "name": lambda _, __, body, ___: NAME in str(body),
        "post": by_bot("POST", in_dm=False),
        "edit": by_bot("PATCH", in_dm=False),
        "delete": lambda method, *_: method == "DELETE",
        "DM": by_bot("POST", in_dm=True),
        "DM edit": by_bot("PATCH", in_dm=True),
        "opening a DM": lambda _, path, *__: path == "/users/@me/channels",
        "thread": lambda method, path, *_: method == "POST" and path.endswith("/threads"),
        "look-up": lambda method, *_: method == "GET",
        "follow-up": by_token("POST"),
        "edit by token": by_token("PATCH"),
        "deferral": callback(5, 6),
        "update": callback(7),
        "public reply": public_reply,
    }


def refusing(club, call, code=600001, status=403, seconds=0):
    return simulator.interfering(club.env, kinds_of_call(club)[call], (status, code), seconds)


def is_plain_answer(_, path, body, files):
    """If even this is slow, there is no way to answer a press in time."""
    return path.endswith("/callback") and body["type"] != 7 and not files


class Players:
    """They tap only what is on their screens, and wait a while for what is slow."""

    def __init__(self, club, made, has_commands, patience):
        self.club, self.made = club, made
        self.has_commands, self.patience = has_commands, patience

    def sees(self, person):
        """Their messages, newest first."""
        dms = {each.dm.id for each in self.club.people} - {person.dm.id}
        return sorted(
            (
                message
                for channel_id, messages in self.club.env.backend.messages.items()
                for message in messages.values()
                if channel_id not in dms
                and (not message.is_ephemeral or _asker(message) == person.id)
            ),
            key=lambda message: -message.id,
        )

    def find(self, person, custom_id):
        for message in self.sees(person):
            for part in controls(message):
                if part.get("custom_id", "").startswith(custom_id) and not part.get("disabled"):
                    return message, part["custom_id"]
        return None

    async def wait_for(self, person, custom_id, seconds=40):
        for _ in range(seconds // 4):
            if found := self.find(person, custom_id):
                return found
            await self.club.wait(4)
        return self.find(person, custom_id)

    async def send(self, event):
        (result,) = await simulator.deliver(self.club.env, event)
        for _ in range(5):
            if not result.acknowledged:
                await self.club.wait(0.5)
        assert result.acknowledged, "a press went unanswered"
        self.no_hand_is_public()

    async def command(self, person, channel_id, name, **options):
        await self.send(
            simulator.command_event(self.club.env, person.id, channel_id, name, **options)
        )

    async def tap(self, person, custom_id):
        found = await self.wait_for(person, custom_id)
        assert found, f"{person.name} is never offered {custom_id}"
        await self.send(person.event(*found))

    async def open_hand(self, person, table):
        if self.find(person, f"bt:hand:{table.id}"):
            await self.tap(person, f"bt:hand:{table.id}")
        else:
            assert self.has_commands, "a guest has no way to their hand"
            where = table.channel_id if table.venue.has_channel else self.club.channel.id
            await self.command(person, where, "hand")

    async def move(self, table, move):
        """Make it by taps, opening the hand again whenever a tap leads nowhere."""
        person, legal = self.club.at(table, table.to_act), table.match.legal
        first_place = f"lay {move.split()[1]} 1 left" if move.startswith("lay") else move
        pick = f"bt:pick:{table.id}:{table.step}:{legal.index(first_place)}"
        play = f"bt:move:{table.id}:{table.step}:{legal.index(move)}"
        for _ in range(4):  # Their hand, a preview and the move, with one tap to spare.
            if wanted := await self._offered(person, play, pick):
                await self.send(person.event(*wanted))
                if wanted[1] == play:
                    return
                await self._offered(person, play)
            else:
                await self.open_hand(person, table)
                await self._offered(person, play, pick)
        raise AssertionError(f"{person.name} cannot play {move}")

    async def _offered(self, person, *custom_ids):
        """The first of these controls that they can see, once slow calls have had their time."""
        for waited in range(0, self.patience + 1, 4):
            await self.club.wait(4 if waited else 0)
            for custom_id in custom_ids:
                for message in self.sees(person):
                    if any(part.get("custom_id") == custom_id for part in controls(message)):
                        return message, custom_id
        return None

    def was_notified(self, person, since):
        """Whether a message made after the first `since` has pinged them, or come as a loud DM."""
        return any(
            (person.id in message.ping_user_ids or message.channel_id == person.dm.id)
            and not (message.is_ephemeral or message.flags & SILENT)
            for message in self.made[since:]
        )

    def no_hand_is_public(self):
        dms = {person.dm.id for person in self.club.people}
        for channel_id, messages in self.club.env.backend.messages.items():
            for message in messages.values() if channel_id not in dms else ():
                shown = f"{text(message)} {message.components}"
                secret = any(sign in shown for sign in ("Your hand", "bt:move:", "bt:pick:"))
                assert message.is_ephemeral or not secret


def _asker(message):
    return int(message.interaction_metadata["user"]["id"])
