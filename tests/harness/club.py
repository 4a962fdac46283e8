"""The real bot, cogs and database inside simcord, with people to press its buttons."""

import asyncio
import math
import random
import re
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path
from unittest.mock import AsyncMock, patch

import discord
import simcord
import sqlalchemy as sa

from bot.settings import Settings
from bot.startup.client import Birdtable
from bot.startup.services import open_services
from bot.storage.copying import copy_file
from bot.storage.opening import open_database
from games import computers
from games.match import Match
from tests.harness import contract, simulator
from tests.harness.pixels import pixels

QUICK = {
    "workers": 0,
    "computer_pause": 0,
    "presses_per_second": 10**6,
    "requests_per_second": 10**6,
    "new_dms_per_minute": 10**6,
}
NOT_MOVES = (
    "Details",
    "No take-back?",
    "Hint",
    "Take back",
    "Back",
    "Take the win",
    "I'm back",
    "Rematch",
    "Review",
    "Replay",
)


def text(message, alt=True):
    """Everything that a message says, its pictures' alt text included."""
    parts = [message.content or ""]
    for embed in message.embeds:
        embed = embed if isinstance(embed, dict) else embed.to_dict()
        parts += [embed.get("title", ""), embed.get("description", "")]
        parts += [f"{field['name']}\n{field['value']}" for field in embed.get("fields", ())]
        parts.append(embed.get("footer", {}).get("text", ""))
    parts += [_description(file) for file in message.attachments] if alt else []
    return "\n".join(filter(None, parts)).replace("\u00a0", " ")


def _description(file):
    return (file.get("description") if isinstance(file, dict) else file.description) or ""


def controls(message):
    return [part for row in message.components for part in row["components"]]


def is_page(message):
    """Whether it is a table, a hand or the like, and not a short notice. It may be in words."""
    return bool(message.embeds) or bool(
        re.search("bt:(details|learn-open):", str(message.components))
    )


def labels(message):
    """Of every button but those that only look: Details, and a waiting player's species."""
    buttons = (part for part in controls(message) if "label" in part)
    looking = ("bt:details:", "bt:look:")
    return [part["label"] for part in buttons if not part["custom_id"].startswith(looking)]


def control(message, label):
    """The one enabled control whose label is, or else starts with, `label`."""
    named = {
        p.get("label") or p["placeholder"]: p for p in controls(message) if not p.get("disabled")
    }
    found = (
        [named[label]] if label in named else [p for n, p in named.items() if n.startswith(label)]
    )
    assert len(found) == 1, f"{label!r} among {list(named)}"
    return found[0]["custom_id"]


class Person:
    def __init__(self, club, name, guild=None, roles=()):
        self.club, self.user = club, club.env.create_user(name)
        self.id, self.name = self.user.id, name
        self.dm = self.user.dm_channel
        self.member = (guild or club.guild).add_member(self.user, roles=list(roles))

    def _reply(self, result):
        """The last message that an interaction made or changed."""
        assert result.acknowledged
        self.last_result = result
        reply = (result.followups or [result.response])[-1]
        return reply and self.club.env.backend.get_message(reply.channel_id, reply.id)

    async def slash(self, command, channel=None, **options):
        return self._reply(
            await self.member.slash(channel or self.club.channel, command, **options)
        )

    async def dm_slash(self, command, **options):
        return self._reply(await self.user.slash(command, **options))

    async def refused(self, command, **options):
        """The text of a private answer that changed nothing."""
        before = await self.club.versions()
        reply = await self.slash(command, **options)
        assert reply.is_ephemeral
        assert await self.club.versions() == before
        return text(reply)

    async def suggestions(self, command, option, typed="", **filled):
        found = await self.member.autocomplete(self.club.channel, command, option, typed, **filled)
        return [choice["value"] for choice in found]

    def event(self, message, custom_id, values=None):
        return simulator.press_event(self.club.env, self.id, message, custom_id, values)

    async def press(self, message, custom_id, values=None):
        (result,) = await simulator.deliver(self.club.env, self.event(message, custom_id, values))
        return self._reply(result)

    async def tap(self, message, *path, values=None):
        for label in path:
            message = await self.press(message, control(message, label), values)
        return message

    @property
    def dms(self):
        return self.club.messages(self.dm)

    @property
    def hand(self):
        return [message for message in self.dms if is_page(message)][-1]

    def close_dms(self):
        """Refuse new messages in this DM, sent plainly or through a press made there."""
        env, dm = self.club.env, self.dm.id
        tokens = [r.token for r in env.backend.interactions.values() if r.channel_id == dm]
        for path in (f"/channels/{dm}/messages", *(f"/webhooks/*/{token}" for token in tokens)):
            env.inject_error("POST", path, status=403, code=50007, message=self.name, times=None)

    def open_dms(self):
        faults = self.club.env.backend.faults
        faults[:] = [fault for fault in faults if fault["message"] != self.name]


_empty_database = None  # migrated once, which would otherwise be a third of a short test


async def _create(path):
    global _empty_database
    if _empty_database is None:
        async with open_database(str(path)):
            pass
        _empty_database = path.read_bytes()
    path.write_bytes(_empty_database)


class Club:
    translates_commands = False  # which is slow, so only the tests of it ask

    def __init__(self, database, **settings):
        self._settings = {"database": str(database), **QUICK, **settings}
        self._stack = AsyncExitStack()
        self.rng = random.Random(1)

    async def _new_bot(self, **changes):
        self._settings |= changes
        settings = Settings(_env_file=None, **self._settings)
        opening = open_services(settings, lambda: discord.utils.utcnow().timestamp())
        self.services = await self._stack.enter_async_context(opening)
        self.services.cluster.longest_sleep = math.inf  # there is no other process to look out for
        bot = Birdtable(self.services)
        if not self.translates_commands:
            bot.tree.set_translator = AsyncMock()
        return bot

    @asynccontextmanager
    async def open(self):
        database = self._settings["database"]
        if "://" not in database and not await asyncio.to_thread(Path(database).exists):
            await _create(Path(database))
        try:
            with simulator.simulated_time():
                bot = await self._new_bot()
                async with simcord.run(bot, shard_count=1, settle_timeout=180) as env:
                    await self._furnish(env)
                    yield self
                    self.check()
                    await self.stop()
        finally:
            await self._stack.aclose()

    async def _furnish(self, env):
        await env.settle()
        simulator.restart_ids(env)
        self.env, self.guild = env, env.create_guild()
        self.channel = self.guild.create_text_channel("games")
        self.ann, self.bob, self.cat = (Person(self, name) for name in ("Ann", "Bob", "Cat"))
        self.people = [self.ann, self.bob, self.cat]
        await env.settle()

    @property
    def deps(self):
        return self.env.bot.get_cog("Background").deps

    def person(self, name, **permissions):
        role = self.guild.create_role(name, permissions=discord.Permissions(**permissions))
        self.people.append(Person(self, name, roles=[role]))
        return self.people[-1]

    async def stop(self):
        for cog in list(self.env.bot.cogs):
            await self.env.bot.remove_cog(cog)
        await self._stack.aclose()

    async def restart(self, outage=0, meanwhile=None, **settings):
        await self.env.settle()
        await self.stop()
        await self.wait(outage)
        if meanwhile:
            await discord.utils.maybe_coroutine(meanwhile)
        await self.env.restart_bot(await self._new_bot(**settings))
        await self.env.settle()

    async def back_up(self, target):
        """As `birdtable backup` does, but by the simulated clock."""
        await copy_file(Path(self.services.settings.database), target, repr(self.services.now()))

    async def wait(self, seconds):
        await self.env.advance_time(seconds + 0.01)

    def check(self):
        for request in self.env.http_requests:
            contract.check_request(request)
        for messages in self.env.backend.messages.values():
            for message in messages.values():
                contract.check_pictures(message)
        assert all(record.responded for record in self.env.backend.interactions.values())

    def messages(self, channel=None):
        """What everyone in a channel can see."""
        found = self.env.backend.messages.get((channel or self.channel).id, {})
        return [message for message in found.values() if not message.is_ephemeral]

    def board(self, channel=None):
        return [message for message in self.messages(channel) if is_page(message)][-1]

    def pictures(self, message):
        return [pixels(self.env.backend.cdn.get(file["url"])) for file in message.attachments]

    def advising(self, *plan):
        """While this is open, a hint gives the first of these moves, and plans the rest."""
        return patch.object(self.services.workers, "advise", AsyncMock(return_value=plan))

    def pings(self, channel=None):
        return [m for m in self.messages(channel) if (m.content or "").startswith("<@")]

    async def table(self, channel=None):
        """The newest table in a channel, as stored."""
        channel_id = (channel or self.channel).id
        ids = [i for i, (_, where) in (await self.versions()).items() if where == channel_id]
        return await self.services.store.load(max(ids))

    async def rows(self, query):
        return await self.services.database.read(sa.text(query))

    async def versions(self):
        return {r[0]: r[1:] for r in await self.rows("SELECT id, version, channel_id FROM tables")}

    def dealing(self, match=None):
        """While this is open, a deal gives `match`, or a seeded game."""
        deal = Match.deal
        return patch.object(Match, "deal", lambda *args: match or deal(*args, rng=self.rng))

    async def start(self, game="cubirds", players=None, channel=None, **options):
        """Play up to the deal. `game` may be a prepared match."""
        match = None if isinstance(game, str) else game
        players = players or self.people[: match.players if match else 2]
        await players[0].slash("play", channel, game=match.game.id if match else game, **options)
        for guest in players[1:]:
            await guest.tap(self.board(channel), "Join")
        with self.dealing(match):
            await players[0].tap(self.board(channel), "Start")
        return await self.table(channel)

    def at(self, table, seat):
        return next(person for person in self.people if person.id == table.seats[seat].user_id)

    def good_move(self, table):
        seat, match = table.to_act, table.match
        knowledge = (match.view(seat), match.events_for(seat))
        return computers.choose(table.game, *knowledge, "medium", len(match.moves))

    async def move_by_taps(self, table, move, panel=None):
        person, legal = self.at(table, table.to_act), table.match.legal
        panel = panel or person.hand

        def button(action, move):
            custom_id = f"bt:{action}:{table.id}:{table.step}:{legal.index(move)}"
            return custom_id if custom_id in [c["custom_id"] for c in controls(panel)] else None

        if move.startswith("lay"):
            panel = await person.press(panel, button("pick", f"lay {move.split()[1]} 1 left"))
        elif move.startswith("exchange"):
            hand = [str(card) for card in table.match.view(table.to_act).hand]
            values = [str(hand.index(card)) for card in move.partition(" ")[2].split(", ")]
            panel = await person.tap(panel, "Or exchange", values=values)
        elif not button("move", move):
            panel = await person.press(panel, button("pick", move))
        return await person.press(panel, button("move", move))

    async def move_by_command(self, table, move, channel=None, named=False):
        verb, _, rest = move.partition(" ")
        name = {"no-draw": "pass", "no-flock": "pass", "go-first": "first"}.get(verb, verb)
        options = {}
        if verb == "lay":
            species, row, side = rest.split()
            options = {"species": species, "row": int(row), "side": side}
        elif rest:
            keys = ("species",) if verb == "flock" else ("card", "second")
            options = dict(zip(keys, rest.split(", "), strict=False))
        options |= {"table": str(table.id)} if named else {}
        return await self.at(table, table.to_act).slash(f"{table.game} {name}", channel, **options)

    async def play(self, turns=1000, channel=None, by_taps=True, pause=0):
        """Play that many turns soundly, or to the end."""
        table = await self.table(channel)
        last = table.turns + turns
        while table.is_open and table.turns < last:
            before, move = table, self.good_move(table)
            if by_taps:
                await self.move_by_taps(table, move)
            else:
                await self.move_by_command(table, move, channel)
            table = await self.services.store.load(table.id)
            assert table.match.moves[len(before.match.moves)] == move
            if pause and table.turns != before.turns:
                await self.wait(pause)
        return table

    async def win_at_once(self, winner):
        """Finish a game dealt as `about_to_win`."""
        return await winner.tap(winner.hand, "2 robins", "Row 1 left", "Flock 3 owls")
