"""Everything that people, moderators, Discord and operators can do, in a seeded random order.

A feature joins by adding its own methods, marked with `@deed`.
"""

import random
import re
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from unittest.mock import patch

from bot.times import HOUR, MINUTE
from games.match import Match
from tests.harness import daily, faults, guests, simulator
from tests.harness.club import controls
from tests.harness.finding import has
from tests.harness.ladder import forget, press
from tests.harness.positions import about_to_win

FAULTS = ((500, 0), (503, 0), (429, 0), (400, 30046), (400, 50083), (401, 50027), (403, 50013))
FAULTS += ((400, 200000), (403, 400001))
GAMES = ("cubirds", "astrobirdz")
TABLES = (
    {},
    {},
    {"pace": "slow"},
    {"pace": "none"},
    {"pace": "none", "rated": False},
    {"computers": 1, "level": "easy"},
    {"thread": True},
)
# The first three run a search, which is slow. The rest would remove a person unnoticed.
UNTAPPED = ("hint", "review", "daily", "forget", "command")
DEEDS = {}


def deed(weight):
    def listed(method):
        DEEDS[method] = weight
        return method

    return listed


class Mischief:
    def __init__(self, club, seed):
        self.club, self.rng, self.seen, self.steps = club, random.Random(seed), [], 0
        self.admin = club.person("Admin", manage_guild=True, manage_messages=True)
        # Only an administrator's export has the games of channels that have been deleted.
        self.exporter = club.person("Exporter", administrator=True)
        self.players = [self._newcomer() for _ in range(5)]
        self.guest_chat, self.office = map(club.guild.create_text_channel, ("guests", "office"))
        self.channels = [club.channel, *map(club.guild.create_text_channel, ("two", "three"))]
        self.forgotten = {}  # For each name, this counts the requests made before it was forgotten.
        self.backup, self.restored_at = None, 0
        self.orphans = set()  # A restored database may know nothing of these pings.

    def _newcomer(self):
        return self.club.person(f"Player{len(self.club.people):03}")

    @contextmanager
    def staged(self):
        """Deal short games, seed all luck, and reach one chat only by interactions."""
        deal, luck = Match.deal, random.Random(self.rng.random())

        def short(rules, experience, options, *rng):
            if rules.id == "cubirds" and luck.random() < 0.7:
                return about_to_win(len(experience))
            return deal(rules, experience, options, *rng)

        with (
            patch.object(Match, "deal", short),
            patch("random.SystemRandom", lambda: luck),
            patch("secrets.randbits", luck.getrandbits),
            guests.disguised(self.guest_chat, self.admin),
        ):
            yield

    async def step(self):
        (chosen,) = self.rng.choices(list(DEEDS), list(DEEDS.values()))
        self.steps += 1
        print(self.steps, chosen.__name__)  # A failure shows these.
        await chosen(self, self.rng.choice(self.players), self.rng.choice(self.channels))
        await self.club.wait(0)  # A job that the step has set off is due a millisecond later.

    async def open_tables(self):
        found = await self.club.rows("SELECT id FROM tables WHERE closed_at IS NULL ORDER BY id")
        return [await self.club.services.store.load(table_id) for (table_id,) in found]

    async def _press(self, person, channel_id, custom_id):
        """Press a button as if it were on the channel's newest public message."""
        for message in list(self.club.env.backend.messages.get(channel_id, {}).values())[::-1]:
            if not message.is_ephemeral and custom_id in str(message.components):
                return await person.press(message, custom_id)
        return None

    @deed(6)
    async def open_table(self, person, channel):
        options = dict(self.rng.choice(TABLES), game=self.rng.choice(GAMES))
        channel = self.guest_chat if self.rng.random() < 0.25 else channel
        await person.slash("play", channel, **options)
        for table in await self.open_tables():
            if table.status == "lobby" and table.user_ids == [person.id]:
                for guest in self.rng.sample(self.players, 2):
                    await self._press(guest, table.channel_id, f"bt:join:{table.id}")
                if self.rng.random() < 0.8:
                    await self._press(person, table.channel_id, f"bt:start:{table.id}")

    @deed(1)
    async def challenge(self, person, channel):
        rival = self.rng.choice(self.players)
        await person.slash("challenge", channel, member=rival.member, game=self.rng.choice(GAMES))

    @deed(1)
    async def play_by_dm(self, person, _):
        await person.dm_slash("play", game=self.rng.choice(GAMES), level="easy")

    @deed(1.5)
    async def daily_deal(self, person, channel):
        deals = await self.club.rows("SELECT game, day FROM daily_deals")
        if ("astrobirdz", daily.today(self.club)) not in deals:
            await daily.store_deal(self.club)
        await person.slash("daily", channel, game="astrobirdz")

    @deed(1.5)
    async def tournament(self, _, channel):
        options = {"game": self.rng.choice(GAMES), "pace": self.rng.choice(["live", "slow"])}
        options |= {"rounds": 2, "seats": self.rng.choice([2, 2, 3, 4])}
        soon = datetime.fromtimestamp(self.club.services.now() + 20 * MINUTE, UTC)
        timed = {"day": f"{soon:%F}", "time": f"{soon:%H:%M}"}
        league = {"round_days": 1, "pace": "slow"}
        options |= self.rng.choice([{}, {}, league, timed, {**timed, "repeat": "weekly"}])
        await self.admin.slash("settings", self.office, time_zone="UTC")
        await self.admin.slash("tournament create", channel, **options)
        for each in await self.club.services.tournaments.open_in(channel.id):
            for person in self.rng.sample(self.players, 4):
                await self._press(person, channel.id, f"bt:cup-enter:{each.id}")
            if each.start is None or self.rng.random() < 0.5:
                asked = await self._press(self.admin, channel.id, f"bt:cup-begin:{each.id}")
                if asked and "cup-begin" in str(asked.components) and asked.is_ephemeral:
                    await self.admin.tap(asked, "Begin now")

    @deed(4)
    async def find(self, _, channel):
        options = {"game": self.rng.choice(GAMES), "pace": self.rng.choice(["live", "slow"])}
        options["players"] = self.rng.choice([2, 2, 3])
        is_far = self.rng.random() < 0.4
        for person in self.rng.sample(self.players, self.rng.randint(1, 3)):
            if is_far and self.rng.random() < 0.7:
                reply = await person.dm_slash("find", **options)
            else:
                where = self.rng.choice([channel, channel, *self.channels])
                reply = await person.slash("find", where, anywhere=is_far, **options)
            if reply and has(reply, "find-anyway"):
                await press(person, reply, self.rng.choice(["find-anyway", "find-sit"]))
            await self.club.wait(0.1)
        for person in self.players:
            for message in (m for m in person.dms if has(m, "find-ready")):
                if self.rng.random() < 0.85 and message in person.dms:
                    await press(person, message, "find-ready")
        await self.club.wait(1.1)

    @deed(1)
    async def block(self, person, _):
        for hand in [each for each in person.dms if has(each, "details")][-1:]:
            table_id = re.search(r"bt:details:(\d+)", str(hand.components))[1]
            question = await person.press(hand, f"bt:block:{table_id}")
            if question and has(question, "block-seat"):
                await press(person, question, "block-seat")

    async def move(self, table):
        """Make a sound move by command, which works wherever the table is."""
        await self.club.move_by_command(table, self.club.good_move(table), self.office, named=True)
        return await self.club.services.store.load(table.id)

    @deed(12)
    async def play_on(self, *_):
        waiting = [table for table in await self.open_tables() if table.waiting_for is not None]
        table = self.rng.choice(waiting or [None])
        for _ in range(self.rng.choice([1, 3, 8])):
            if table and table.waiting_for is not None:
                table = await self.move(table)

    @deed(2)
    async def rematch(self, *_):
        last = "SELECT id FROM tables WHERE status = 'finished' ORDER BY closed_at DESC LIMIT 1"
        for (table_id,) in await self.club.rows(last):
            table = await self.club.services.store.load(table_id)
            for person in self.players:
                if person.id in table.user_ids and self.rng.random() < 0.85:
                    await self._press(person, table.channel_id, f"bt:rematch:{table_id}")

    def _presses(self, person, channel):
        """One of their buttons, now and then one remembered from long ago."""
        stored = self.club.env.backend.messages
        chat = self.rng.choice([channel, channel, self.guest_chat, *channel.threads[-2:]])
        for place in (chat, person.dm):
            for message in list(stored.get(place.id, {}).values())[-30:]:
                ids = [c["custom_id"] for c in controls(message) if c["type"] == 2]
                ids = [each for each in ids if each.split(":")[1] not in UNTAPPED]
                if place is person.dm or not message.is_ephemeral:
                    self.seen += [(person, message, each) for each in ids]
        self.seen = [
            (who, message, custom_id)
            for who, message, custom_id in self.seen[-300:]
            if who in self.players and message.id in stored.get(message.channel_id, {})
        ]
        recent = self.seen[-15:] if self.rng.random() < 0.8 else self.seen
        return [self.rng.choice(recent)] if recent else []

    @deed(10)
    async def tap(self, person, channel):
        for presser, message, custom_id in self._presses(person, channel):
            await simulator.deliver(self.club.env, presser.event(message, custom_id))

    @deed(3)
    async def taps_at_once(self, person, channel):
        presses = self._presses(person, channel) * 2
        presses += self._presses(self.rng.choice(self.players), channel)
        await simulator.deliver(self.club.env, *(p.event(m, i) for p, m, i in presses))

    @deed(4)
    async def command(self, person, channel):
        names = ["hand", "table", "leave", "leave", "stop", "pause", "games", "preferences"]
        name = self.rng.choice([*names, "tournament standings", "record", "history"])
        options = {"hands": self.rng.choice(["dm", "channel"])} if name == "preferences" else {}
        if name == "history" and self.rng.random() < 0.5:
            options = {"member": self.rng.choice(self.players).member}
        reply = await person.slash(name, channel, **options)
        if name == "leave" and reply and controls(reply):
            await person.press(reply, controls(reply)[0]["custom_id"])

    @deed(1.5)
    async def bar(self, person, _):
        command = self.rng.choice(["bar", "unbar", "unbar"])
        barred = await self.club.rows("SELECT user_id FROM members WHERE barred ORDER BY user_id")
        if command == "unbar":
            person = next((each for each in self.players if (each.id,) in barred), person)
        await self.admin.slash(f"moderate {command}", self.office, member=person.member)

    @deed(1)
    async def void(self, *_):
        found = await self.club.rows("SELECT table_id FROM results WHERE guild_id > 0 ORDER BY id")
        if found:
            result = str(self.rng.choice(found)[0])
            await self.admin.slash("moderate void", self.office, result=result)

    @deed(1)
    async def switch_a_setting(self, *_):
        panel = await self.admin.slash("settings", self.office)
        switch, on = self.rng.choice([1, 2]), int(self.rng.random() < 0.7)
        await self.admin.press(panel, f"bt:set-switch:{switch}:{on}")

    @deed(1)
    async def forget_me(self, person, _):
        self.forgotten[person.name] = len(self.club.env.http_requests)
        await forget(person, self.office)
        self.players[self.players.index(person)] = self._newcomer()

    @deed(2)
    async def fault(self, _, channel):
        status, code = self.rng.choice(FAULTS)
        path = self.rng.choice(["/channels/*", "*/messages*"])
        archived = f"/channels/{channel.threads[-1].id if channel.threads else 0}/*"
        path = {50027: "/webhooks/*", 50083: archived}.get(code, path)
        method = (
            self.rng.choice(["POST", "PATCH"]) if code in (0, 50013, 200000, 400001) else "PATCH"
        )
        times = self.rng.randint(1, 3)
        self.club.env.inject_error(method, path, status=status, code=code, times=times)

    @deed(1)
    async def delete_message(self, _, channel):
        for message in self.club.messages(channel)[-1:]:
            self.club.env.backend.delete_message(channel.id, message.id)

    @deed(1)
    async def delete_channel(self, _, channel):
        doomed = self.rng.choice([channel, *channel.threads])
        for thread in channel.threads if doomed is channel else ():
            self.club.env.backend.messages.get(thread.id, {}).clear()  # simcord would keep these.
        await faults.delete_channel(self.club, doomed)
        if doomed is channel:
            self.channels[self.channels.index(channel)] = self.club.guild.create_text_channel("new")

    @deed(1.5)
    async def dms(self, person, _):
        def refuse():
            faults.refuse_dms(self.club, person)

        self.rng.choice([person.close_dms, refuse, person.open_dms, person.open_dms])()

    @deed(1)
    async def permission(self, _, channel):
        denied = ["send_messages", "embed_links", "send_messages_in_threads"]
        faults.deny(self.club, self.rng.choice([None, None, None, *denied]), channel)

    @deed(3)
    async def wait(self, *_):
        await self.club.wait(self.rng.choice([5, 70, 130, 190, 190, 1000, 2 * HOUR, 30 * HOUR]))

    @deed(0.5)
    async def outage(self, *_):
        await simulator.dispatch(self.club.env, "shard_disconnect", 0)
        await self.club.wait(self.rng.choice([20, 400]))
        await simulator.dispatch(self.club.env, "shard_resumed", 0)

    @deed(0.5)
    async def restart(self, *_):
        await self.club.restart(self.rng.choice([0, 200, 5000]))

    @deed(1)
    async def back_up_or_restore(self, *_):
        live = Path(self.club.services.settings.database)
        if self.backup is None:
            self.backup = live.with_name(f"backup-{self.steps}.db")
            await self.club.back_up(self.backup)
            return
        await faults.restore(self.club, self.backup)
        self.backup, self.restored_at = None, self.club.services.now()
        self.orphans = {ping.id for channel in self.channels for ping in self.club.pings(channel)}

    async def calm(self):
        """End every fault, and wait out the retries."""
        self.club.env.backend.faults.clear()
        for channel in self.channels:
            faults.deny(self.club, None, channel)
        await self.club.env.settle()
        behind = " UNION ".join(
            f"SELECT publish_at FROM {name} WHERE publish_at > 0"
            for name in ("tables", "tournaments", "requests")
        )
        for _ in range(400):  # Each refused message of a closed table is tried 40 times.
            if not (pending := await self.club.rows(behind)):
                return
            await self.club.wait(max(5, min(pending)[0] - self.club.services.now()))
        raise AssertionError(f"some message never catches up: {pending}")
