"""Random players, faults, time jumps and restarts at several tables, from a seed.

TEST_SEEDS and TEST_STEPS make a longer run.
"""

import os
import random

import pytest

from bot.publishing.amendments import keeps_being_deleted
from bot.publishing.posts import TABLE, dm
from bot.times import HOUR
from cogs.tables.hand import HandContext, hand_draft
from tests.harness import simulator
from tests.harness.club import controls
from tests.harness.faults import deny

SEEDS = int(os.environ.get("TEST_SEEDS", "4"))
STEPS = int(os.environ.get("TEST_STEPS", "150"))
FAULTS = ((500, 0), (503, 0), (429, 0), (400, 30046), (400, 50083), (401, 50027), (403, 50013))


class Mischief:
    def __init__(self, club, seed):
        self.club, self.rng, self.seen = club, random.Random(seed), []
        club.person("Dev")
        self.channels = [club.channel, *map(club.guild.create_text_channel, ("two", "three"))]

    async def step(self):
        deeds = {
            self.open_table: 3,
            self.sound_move: 10,
            self.tap: 10,
            self.taps_at_once: 3,
            self.command: 3,
            self.fault: 2,
            self.delete: 1,
            self.dms: 1,
            self.permission: 1,
            self.wait: 2,
            self.restart: 0.5,
        }
        (deed,) = self.rng.choices(list(deeds), list(deeds.values()))
        await deed(self.rng.choice(self.club.people), self.rng.choice(self.channels))
        await self.club.env.settle()

    async def open_table(self, person, channel):
        pick = self.rng.choice
        options = pick([{}, {}, {"pace": "slow"}, {"pace": "none"}, {"computers": 1}])
        lobby = await person.slash("play", channel, game=pick(["cubirds", "astrobirdz"]), **options)
        if lobby and "who's in" in str(lobby.embeds):
            for guest in self.rng.sample(self.club.people, 2):
                await guest.tap(lobby, "Join")
            if self.rng.random() < 0.8:
                await person.tap(lobby, "Start")

    async def sound_move(self, _, channel):
        table = await self.club.services.store.open_in(channel.id)
        if table and table.waiting_for is not None:
            await self.club.move_by_command(table, self.club.good_move(table), channel)

    def _presses(self, person, channel):
        """One of their buttons, now and then one remembered from long ago."""
        stored = self.club.env.backend.messages
        for message in [*stored[channel.id].values(), *stored[person.dm.id].values()][-200:]:
            if message.channel_id == person.dm.id or not message.is_ephemeral:
                ids = [c["custom_id"] for c in controls(message) if c["type"] == 2]
                self.seen += [(person, message, i) for i in ids if not i.startswith("bt:hint:")]
        self.seen = [s for s in self.seen[-300:] if s[1].id in stored[s[1].channel_id]]
        recent = self.seen[-12:] if self.rng.random() < 0.8 else self.seen
        return [self.rng.choice(recent)] if recent else []

    async def tap(self, person, channel):
        for presser, message, custom_id in self._presses(person, channel):
            await simulator.deliver(self.club.env, presser.event(message, custom_id))

    async def taps_at_once(self, person, channel):
        presses = self._presses(person, channel) * 2
        presses += self._presses(self.rng.choice(self.club.people), channel)
        await simulator.deliver(self.club.env, *(p.event(m, i) for p, m, i in presses))

    async def command(self, person, channel):
        name = self.rng.choice(
            ["hand", "hand", "table", "leave", "stop", "pause", "games", "preferences"]
        )
        options = {"hands": self.rng.choice(["dm", "channel"])} if name == "preferences" else {}
        reply = await person.slash(name, channel, **options)
        if name == "leave" and reply and controls(reply):
            await simulator.deliver(
                self.club.env, person.event(reply, controls(reply)[0]["custom_id"])
            )

    async def fault(self, *_):
        status, code = self.rng.choice(FAULTS)
        path = "/webhooks/*" if code == 50027 else self.rng.choice(["/channels/*", "*/messages*"])
        method = self.rng.choice(["POST", "PATCH"]) if code in (0, 50013) else "PATCH"
        self.club.env.inject_error(
            method, path, status=status, code=code, times=self.rng.randint(1, 3)
        )

    async def delete(self, _, channel):
        for message in self.club.messages(channel)[-1:]:
            self.club.env.backend.delete_message(channel.id, message.id)

    async def dms(self, person, _):
        self.rng.choice([person.close_dms, person.open_dms])()

    async def permission(self, _, channel):
        deny(
            self.club, self.rng.choice([None, None, None, "send_messages", "embed_links"]), channel
        )

    async def wait(self, *_):
        await self.club.wait(self.rng.choice([5, 70, 130, 190, 1000, 2 * HOUR, 30 * HOUR]))

    async def restart(self, *_):
        await self.club.restart(self.rng.choice([0, 200, 5000]))

    async def calm(self):
        """End every fault, and wait out the retries."""
        self.club.env.backend.faults.clear()
        for channel in self.channels:
            deny(self.club, None, channel)
        await self.club.env.settle()
        while pending := await self.club.rows("SELECT publish_at FROM tables WHERE publish_at > 0"):
            await self.club.wait(max(0, min(pending)[0] - self.club.services.now()))


async def assert_messages_match(club, channel):
    table = await club.services.store.open_in(channel.id)
    if table is None:
        assert not club.pings(channel)
        return
    uis, stored = club.deps.uis, club.env.backend.messages
    _, posts = await club.deps.publisher.current(table.id)
    board = stored[channel.id][posts[TABLE].message_id]
    wanted = club.deps.planner.draft(table, posts, TABLE).draft
    assert board.embeds[0]["description"] == wanted.embeds[0].text
    assert [c["custom_id"] for c in controls(board)] == [
        c["custom_id"] for r in wanted.rows for c in r
    ]
    assert not table.obstacles
    for seat in table.active if table.match else ():
        post = posts[dm(table.seats[seat].user_id)]
        if table.seats[seat].by_dm and post.refused_at is None:
            hand = stored[post.channel_id][post.message_id]
            context = HandContext(post.following, post.next_game, keeps_being_deleted(posts[TABLE]))
            assert hand.content == hand_draft(table, seat, uis, context).content
            steps = {
                c["custom_id"].split(":")[3]
                for c in controls(hand)
                if c["custom_id"].count(":") > 2
            }
            assert steps == ({str(table.step)} if seat == table.waiting_for else set())


@pytest.mark.parametrize("seed", range(SEEDS))
@pytest.mark.long
async def test_all_is_answered_messages_match_at_rest_and_games_can_finish(club, seed):
    mischief = Mischief(club, seed)
    with club.dealing():
        for step in range(1, STEPS + 1):
            await mischief.step()
            assert all(record.responded for record in club.env.backend.interactions.values())
            if step % 25 == 0:
                await mischief.calm()
                for channel in mischief.channels:
                    await assert_messages_match(club, channel)
    await mischief.calm()
    for channel in mischief.channels:
        table = await club.services.store.open_in(channel.id)
        if table and table.match:
            for seat in table.people:
                for action in ("back", "resume"):
                    await club.at(table, seat).press(club.board(channel), f"bt:{action}:{table.id}")
            assert (await club.play(channel=channel, by_taps=False)).status == "finished"
    assert await club.rows("SELECT * FROM tables WHERE record IS NOT NULL")
