"""Real processes, in a group DM that refuses channel routes, most DMs and a sixth follow-up."""

import random
from math import inf

import pytest

from tests.harness.loopback import reading
from tests.harness.loopback.payloads import USER_INSTALL
from tests.harness.loopback.process import until
from tests.process.rig import eventually

pytestmark = pytest.mark.long


class Friends:
    """They act only on what their own screens show."""

    def __init__(self, rig, party):
        rig.discord.limits.token.seconds = 0.001  # they take many turns a second
        self._rig, self._world, self.party, self._rng = rig, rig.world, party, random.Random(1)

    def _newest(self, reader):
        here = (m for m in self._world.messages.values() if m.channel_id == self.party.channel_id)
        shown = [m for m in here if m.reader is reader and m.json["embeds"]]
        return max(shown, key=lambda message: message.id, default=None)

    @property
    def table(self):
        return self._newest(None)

    async def tap(self, person, message, button):
        press = self._world.press(person, message, button)
        await until(lambda: press.acknowledged_at, "an answer")

    async def tap_table(self, person, label):
        async def offered():
            assert self.table, "it may go ahead in words while its picture is drawn"
            assert reading.labelled(self.table, label)

        await eventually(offered)
        await self.tap(person, self.table, reading.labelled(self.table, label))

    async def play(self, turns=inf):
        table = await self._rig.stored(self.party)
        last = table.turns + turns
        while table.is_open and table.turns < last:
            await self._move(table)
            table = await self._rig.stored(self.party)

    async def _move(self, table):
        person = self._world.people[table.seats[table.to_act].user_id]

        def choices():
            hand = self._newest(person)
            found = reading.turn_buttons(hand) if hand else []
            return [each for each in found if reading.control(each).step == table.step]

        if not choices():
            await self.tap_table(person, "My hand")
            await until(choices, "a hand")
        chosen = reading.fancy(choices(), self._rng)
        await self.tap(person, self._newest(person), chosen)
        await until(lambda: chosen not in choices(), "the hand to change")

    def fall_silent(self):
        for interaction in self._world.interactions.values():
            interaction.expires_at -= 20 * 60


async def sit_down(rig, game, players, in_server=False):
    friends = Friends(rig, rig.guests(players, in_server))
    host, *others = friends.party.people
    await friends.party.open_lobby(game)
    for person in others:
        await friends.tap_table(person, "Join")
        await until(lambda name=person.name: name in str(friends.table.json), "a seat")
    await friends.tap_table(host, "Start")
    await until(lambda: reading.turn_shown(friends.table), "the deal")
    return friends


async def check_the_end(rig, friends):
    async def shown():
        assert reading.turn_shown(friends.table) == reading.GAME_OVER

    await eventually(shown)
    await rig.check_record(friends.party)


async def test_friends_finish_each_game_through_a_silence_and_a_kill(rig):
    rig.world.installs.add(USER_INSTALL)
    bot = await rig.start()
    assert "scope=bot" in bot.log
    assert "integration_type=1" in bot.log
    tables = [await sit_down(rig, "cubirds", 3), await sit_down(rig, "astrobirdz", 3)]
    for friends in tables:
        await friends.play(2)
        friends.fall_silent()
        await friends.play(2)
    await bot.kill()
    await rig.start()
    for friends in tables:
        await friends.play()
        await check_the_end(rig, friends)
    assert set(rig.discord.refusals) == {(401, 50027)}, "only tokens that had expired"


async def test_two_processes_keep_guest_tables(postgres, rig):
    rig.database = postgres
    rig.world.installs.add(USER_INSTALL)
    for shard in (0, 1):
        await rig.start(BIRDTABLE_SHARD_COUNT=2, BIRDTABLE_SHARDS=shard)
    for in_server in (False, True):
        friends = await sit_down(rig, "astrobirdz", 2, in_server)
        await friends.play()
        await check_the_end(rig, friends)
