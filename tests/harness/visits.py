"""Strangers who come to a new channel, play one short game, look back at it, and never return."""

from contextlib import ExitStack, contextmanager
from functools import cache
from itertools import product
from random import Random
from typing import NamedTuple
from unittest.mock import patch

from bot.times import DAY, MINUTE
from bot.tournaments.model import SIGN_UP_LASTS
from games import coach, computers
from games.registry import GAMES
from tests.harness import daily, faults, finding, guests, simulator
from tests.harness.club import Person
from tests.harness.faults import reviews_by
from tests.harness.positions import about_to_win, astrobirdz
from tests.harness.refusing import Players

_PLAY_OPTIONS = {
    "rated": {"pace": "live"},
    "slow": {"pace": "slow"},
    "casual": {"pace": "none", "hints": True},
    "computers": {"computers": 1, "level": "easy", "hints": True},
    "DM": {"level": "easy"},
    "thread": {"thread": True},
    "group DM": {"hints": True},
    "guest server": {"pace": "live"},
    "rematch": {},
}
_KINDS = (*_PLAY_OPTIONS, "daily", "tournament", "found", "found anywhere")
_SOLO, _GUESTS = ("computers", "DM", "daily"), ("group DM", "guest server")
# Each way of ending has the endings that it may store. The autopilot can finish a short game.
_ENDINGS = {
    "played out": {"played"},
    "resigned": {"forfeit", "deserted"},
    "stopped": {"stopped"},
    "timed out": {"forfeit", "deserted", "expired", "played"},
    "lobby expired": {"expired"},
}
_IMPOSSIBLE = {*product(("daily", "tournament"), ["stopped"]), *product(_SOLO, ["lobby expired"])}


class Plan(NamedTuple):
    kind: str
    ending: str
    game: str


PLANS = [Plan(*each) for each in product(_KINDS, _ENDINGS, GAMES) if each[:2] not in _IMPOSSIBLE]
Random(0).shuffle(PLANS)  # Even a short run then has some of everything.


@cache
def _nearly_over(game):
    """Seat 0 is to play, and has one turn left."""
    if game == "cubirds":
        return about_to_win()
    match = last = astrobirdz()
    while match.state.to_act is not None:
        last = match if match.state.to_act == 0 else last
        match = match.play(match.legal[0])
    return last


@contextmanager
def _without_searches():
    choose = computers.choose

    def as_medium(game, view, events, level, *rest):
        return choose(game, view, events, "medium" if level == "hard" else level, *rest)

    def review(match, seat, **_):
        even = (1 / match.players,) * match.players
        return coach.Review((even,) * len(match.turn_ends()), ())

    with patch.object(computers, "choose", as_medium), reviews_by(review):
        yield


class Visit:
    def __init__(self, club, plan, number, hosts_role):
        """The role must let the host create a tournament."""
        self.club, self.plan = club, plan
        self.host = Person(club, f"Host {number}", roles=[hosts_role])
        self.guest, third = (Person(club, f"{name} {number}") for name in ("Guest", "Third"))
        self.people = [self.host, self.guest, third]
        self.channel = club.guild.create_text_channel(f"visit-{number}")
        self.where = self.host.dm.id if plan.kind == "DM" else self.channel.id
        self.players = Players(club, [], plan.kind not in _GUESTS, patience=0)

    async def run(self):
        club, (kind, ending, game) = self.club, self.plan
        is_short = kind != "daily" and (ending == "played out" or kind in ("rematch", "slow"))
        with ExitStack() as stack:
            stack.enter_context(_without_searches())
            stack.enter_context(patch.object(club, "people", self.people))
            stack.enter_context(club.dealing(_nearly_over(game) if is_short else None))
            if kind in _GUESTS:
                stack.enter_context(guests.disguised(self.channel, self.host, kind))
            if table := await self._open(start=ending != "lobby expired"):
                await self._end(table, ending)
                await self._look_back(table)
        for channel in (*self.channel.threads, self.channel):
            await faults.delete_channel(club, channel)
        for person in self.people:
            simulator.forget_person(club.env, person.id)
        simulator.forget_history(club.env)

    async def _command(self, person, name, **options):
        await self.players.command(person, self.where, name, **options)

    async def _tap(self, person, action):
        await self.players.tap(person, f"bt:{action}:")

    async def _tap_those_offered(self, person, *actions):
        for action in actions:
            if found := self.players.find(person, f"bt:{action}:"):
                await self.players.send(person.event(*found))

    async def _hosts_table(self):
        (table,) = await self.club.services.store.seated(self.host.id)
        return table

    async def _open(self, start):
        """Give the table, or None for a tournament, request or rematch that is left to lapse."""
        club, (kind, _, game) = self.club, self.plan
        if kind == "tournament":
            return await self._open_tournament(start)
        if kind.startswith("found"):
            return await self._find(start)
        if kind == "daily":
            if not await club.services.daily.deals.stored(game, daily.today(club)):
                await daily.store_deal(club, game)
            await self._command(self.host, "daily", game=game)
            return await self._hosts_table()
        await self._command(self.host, "play", game=game, **_PLAY_OPTIONS[kind])
        if kind == "thread":
            self.where = self.channel.threads[0].id
        if kind not in _SOLO:
            await self._tap(self.guest, "join")
            if start or kind == "rematch":
                await self._tap(self.host, "start")
        if kind == "rematch":
            await self._end(await self._hosts_table(), "played out")
            await self._tap(self.host, "rematch")
            if not start:
                return await club.wait(DAY)
            await self._tap(self.guest, "rematch")
        return await self._hosts_table()

    async def _find(self, start):
        anywhere = self.plan.kind == "found anywhere"
        pair = (self.host, self.guest)
        for person in pair if start else pair[:1]:
            where = person.dm.id if anywhere else self.where
            await self.players.command(person, where, "find", game=self.plan.game)
        if not start:
            return await self.club.wait(31 * MINUTE)
        await self.club.wait(0.1)
        await finding.ready(*pair)
        return await self._hosts_table()

    async def _open_tournament(self, start):
        await self.host.slash("tournament create", self.channel, game=self.plan.game, rounds=1)
        for person in self.people:
            await self._tap(person, "cup-enter")
        if not start:
            return await self.club.wait(SIGN_UP_LASTS)
        await self._tap(self.host, "cup-begin")
        (thread,) = self.channel.threads
        self.where = thread.id
        return await self.club.table(thread)

    async def _end(self, table, ending):
        club = self.club
        first, *others = (club.at(table, seat) for seat in table.people)
        if table.match and table.options.hints:
            await self._command(club.at(table, table.to_act), "hint")
        if ending == "played out":
            await self._play_out(table)
        elif ending == "resigned":
            await self._command(first, "leave")
            await self._tap_those_offered(first, "resign", "daily-quit-sure")
        elif ending == "stopped":
            await self._command(first, "stop")
            for person in others:
                await self._tap(person, "vote")
        else:
            while rows := await club.rows("SELECT due_at FROM tables WHERE closed_at IS NULL"):
                await club.wait(max(0, rows[0].due_at - club.services.now()))
        ended = await club.services.store.load(table.id)
        assert ended.result.ending in _ENDINGS[ending], self.plan

    async def _play_out(self, table):
        if self.plan.kind == "daily":
            await daily.skip_to_last_move(self.club, table)
        while (table := await self.club.services.store.load(table.id)).is_open:
            await self.players.move(table, self.club.good_move(table))

    async def _look_back(self, table):
        """One looks at once, and the other when every token has died."""
        first, last = (self.club.at(table, table.people[index]) for index in (0, -1))
        await self._tap_those_offered(first, "details", "review", "daily-results")
        await self._command(first, "record")
        await self.club.wait(20 * MINUTE)
        await self._tap_those_offered(last, "replay", "replay-at")
