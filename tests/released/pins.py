"""Putting a release's database and messages back, and starting today's bot on them."""

import json
import shutil
from copy import deepcopy
from pathlib import Path

from simcord.backend.models import Interaction

from tests.harness import simulator
from tests.harness.club import controls
from tests.released.parties import gather, ids, offers_move

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/surface.json"))


def pinned(release, name):
    return json.loads((release / name).read_text("utf-8"))


class Pin:
    def __init__(self, club, release, scratch):
        self.club, self.release, self._scratch = club, release, scratch
        self._posted = pinned(release, "messages.json")

    async def upgrade(self, outage):
        database = shutil.copy(self.release / "birdtable.db", self._scratch / "released.db")
        planted = (simulator.plant(self.club.env, **each) for each in deepcopy(self._posted))
        self._messages = {message.id: message for message in planted}
        await self.club.restart(outage, database=str(database))

    async def upgrade_with_parties(self, outage):
        """Gives each scene's party. The tokens that the release stored work until they expire."""
        world, backend = pinned(self.release, "world.json"), self.club.env.backend
        parties = gather(self.club, world["sizes"])
        assert ids(parties) == world["ids"]
        for thread in world["threads"]:
            backend.create_thread(**thread, owner_id=backend.bot_user.id, broadcast=False)
        for fields in world["interactions"]:
            record = Interaction(**{"guild_id": None, **fields})
            backend.interactions[record.id] = record
            backend.interaction_tokens[record.token] = record.id
        await self.upgrade(outage)
        return {scene: await party.at_newest_table() for scene, party in parties.items()}

    def _shown(self, message_id, person):
        """The first pin does not say whose its private messages are."""
        message = self._messages[message_id]
        return not message.interaction_metadata or message.visible_to(person.id)

    async def _press(self, person, where, wanted):
        """By the id that the release gave it, whatever its message has become since."""
        message_id, custom_id = max(
            (each["id"], part["custom_id"])
            for each in self._posted
            if each["channel_id"] == (where or person.dm).id and self._shown(each["id"], person)
            for row in each["components"]
            for part in row["components"]
            if wanted(part)
        )
        return await person.press(self._messages[message_id], custom_id)

    async def press(self, person, label, where=None):
        """The newest button with that label that they were shown `where`, or else by DM."""
        return await self._press(person, where, lambda part: part.get("label") == label)

    async def play(self, party, person, where=None):
        """A move from a hand of cards that chance dealt."""
        before = await party.moves()
        hand = await self._press(person, where, lambda part: offers_move(part["custom_id"]))
        if await party.moves() == before:
            places = (part["custom_id"] for part in controls(hand))
            await person.press(hand, next(each for each in places if each.startswith("bt:move:")))
        after = await party.moves()
        assert after[: len(before)] == before != after
