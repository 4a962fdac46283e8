"""A bot caught in mid-life: games at every stage, in the database and in Discord alike."""

import random
import time
from collections import Counter, defaultdict
from dataclasses import replace
from functools import cache, partial
from itertools import cycle
from typing import Any

import sqlalchemy as sa

from benchmarks.load.plan import Plan
from bot.publishing.posts import TABLE, AnySlot, MessageStates, Token, dm
from bot.publishing.store import posts_json
from bot.storage import schema
from bot.storage.database import Database
from bot.storage.opening import open_database
from bot.tables import clock, rows
from bot.tables.model import Options, Seat, Table
from bot.tables.parts import TurnClock, Venue
from bot.times import HOUR
from cogs.delivery import transport
from cogs.delivery.renderer import message_json
from cogs.delivery.sender import shows
from cogs.game_ui.ui import GameUIs
from cogs.games.registry import GAME_UIS
from cogs.tables.plan import Planner
from cogs.tables.reach import ChannelReach
from games import computers
from games.chance import Luck
from games.match import Match
from games.registry import GAMES
from tests.harness.loopback.kinds import Kind
from tests.harness.loopback.midlife import store_daily_deals
from tests.harness.loopback.model import Message, Person
from tests.harness.loopback.panel_parties import gather
from tests.harness.loopback.party import Party
from tests.harness.loopback.world import TOKEN_LIFE, World

_SAMPLE_GAMES = 30
_SLOW_GAMES_A_PERSON = 4
_BATCH = 5000


def _positions(game: str, players: int, rng: random.Random) -> list[Match]:
    """The start of every turn of some whole games."""
    positions = []
    for _ in range(_SAMPLE_GAMES):
        match, turns = Match.deal(GAMES[game], [0] * players, rng=rng), -1
        while (seat := match.state.to_act) is not None:
            if match.state.turns > turns:
                positions.append(match)
                turns = match.state.turns
            knowledge = (match.view(seat), match.events_for(seat))
            move = computers.choose(game, *knowledge, "easy", rng.getrandbits(31))
            match = match.play(move, Luck(rng))
    return positions


class Seeder:
    def __init__(self, world: World, plan: Plan) -> None:
        self._world, self._plan, self._rng = world, plan, random.Random(0)
        self._positions = cache(partial(_positions, rng=self._rng))
        self._seated: Counter[Kind] = Counter()
        self.rotations: list[list[Party]] = []  # who takes the turns of each table in play
        self._guilds = cycle([world.add_guild() for _ in range(plan.servers)])
        self._rows: defaultdict[sa.Table, list[dict[str, Any]]] = defaultdict(list)
        self._planner = Planner(GameUIs(GAME_UIS), {"server": ChannelReach()}, time.time)

    async def seed(self, address: str) -> list[Party]:
        """Store every game, and return the parties at those that will be played.

        Guests and daily players are left to open their own, since only that gives them tokens.
        """
        plan, world, usual = self._plan, self._world, self._plan.usual_kind
        self._rows[schema.guilds] = [{"id": each, "settings": "{}"} for each in world.guilds]
        async with open_database(address) as database:
            await store_daily_deals(database)
            for index in range(plan.stored - plan.tables):
                if index % _SLOW_GAMES_A_PERSON == 0:
                    people = self._people(usual)
                table = self._table(people, usual, usual.games[0])
                self._store(table, self._posts(table, people))
                if index % _BATCH == 0:
                    await self._flush(database)
            for kind in plan.kinds:
                self.rotations.append(
                    [self._party(kind) for _ in range(plan.games_in_rotation(kind))]
                )
            await self._flush(database)
        for _ in range(plan.channels - len(world.guild_of)):
            world.add_channel(next(self._guilds))
        return [party for rotation in self.rotations for party in rotation]

    def _people(self, kind: Kind) -> list[Person]:
        people = [self._world.add_person() for _ in range(kind.people)]
        usual = {"by_dm": True, "text_only": False, "seen_at": time.time()}
        self._rows[schema.people] += (
            {"user_id": p.id, "name": p.name, "dm_channel_id": p.dm_channel_id, **usual}
            for p in people
        )
        return people

    def _table(self, people: list[Person], kind: Kind, game: str) -> Table:
        seats = [Seat(person.name, person.id) for person in people]
        seats += (Seat(level=level) for level in kind.computers)
        guild_id, positions = next(self._guilds), self._positions(game, len(seats))
        match = self._rng.choice(positions)
        while (match.state.to_act or 0) >= len(people):
            match = self._rng.choice(positions)
        slow = kind.pace == "slow"
        moved_at = time.time() - (self._rng.uniform(2, 12) * HOUR if slow else 0)
        table = Table(
            self._world.new_id(),
            GAMES[game],
            Venue("server", self._world.add_channel(guild_id), guild_id),
            tuple(seats),
            Options(kind.pace),
            moved_at,
            status="playing",
            version=len(match.moves),
            clock=TurnClock(called_on_turn=match.state.turns),
            match=match,
        )
        return clock.reset_turn_clock(replace(table, step=table.first_step), moved_at)

    def _posts(self, table: Table, people: list[Person]) -> MessageStates:
        """Every message, noted as up to date."""
        began = table.touched_at - table.turns * self._plan.turn_seconds
        where: dict[AnySlot, tuple[int, float]] = {TABLE: (table.channel_id, began)}
        where |= {dm(person.id): (person.dm_channel_id, table.touched_at) for person in people}
        posts = MessageStates()
        for slot, (channel_id, sent_at) in where.items():
            posts = posts.with_post(slot, slot.kind(channel_id, self._world.new_id(), sent_at, 1))
        for slot, desired in self._planner.outdated(table, posts).items():
            shown = replace(shows(posts[slot], desired), announced=desired.notification_key)
            posts = posts.with_post(slot, shown)
        return posts

    def _party(self, kind: Kind) -> Party:
        number = self._seated[kind]
        self._seated[kind] += 1
        if kind.venue == "server":
            party = self._party_in_mid_game(kind, kind.games[number % len(kind.games)])
        else:
            party = gather(self._world, kind, next(self._guilds))
        party.first_game = number
        return party

    def _party_in_mid_game(self, kind: Kind, game: str) -> Party:
        people = self._people(kind)
        table = self._table(people, kind, game)
        party = Party(self._world, table.channel_id, people, kind)
        posts = self._posts(table, people)
        for slot in (TABLE, *(dm(person.id) for person in people)):
            desired = self._planner.draft(table, posts, slot)
            assert desired.draft
            message = self._world.post(posts[slot].channel_id, message_json(desired.draft), {})
            token = self._token(table, message, message.reader or people[0])
            posts = posts.with_post(slot, replace(posts[slot], message_id=message.id, token=token))
        party.game.moves_before = table.step
        self._store(table, posts)
        return party

    def _token(self, table: Table, message: Message, person: Person) -> Token | None:
        """That of the last tap on a message: the table's Start, or the player's last move."""
        plan = self._plan
        if message.reader and table.turns < len(table.seats):
            return None  # they may not have had a turn yet
        age = plan.turn_seconds * (len(table.people) if message.reader else table.turns)
        if table.pace == "slow" or (plan.expired and not message.reader):
            age += TOKEN_LIFE
        tap = self._world.issue_token(person, message.channel_id, message, age)
        tap.acknowledged_at, tap.original = tap.sent_at, message
        return Token(tap.token, time.time() - age + transport.TOKEN_LIFE, message.id)

    def _store(self, table: Table, posts: MessageStates) -> None:
        place = {"id": table.id, "guild_id": table.guild_id, "channel_id": table.channel_id}
        row = {**place, **rows.table_row(table), **rows.status_row(table)}
        self._rows[schema.tables].append({**row, "posts": posts_json(posts)})
        self._rows[schema.seats] += rows.seat_rows(table)

    async def _flush(self, database: Database) -> None:
        async with database.transaction() as connection:
            for table in schema.metadata.sorted_tables:
                if batch := self._rows.pop(table, None):
                    await connection.execute(sa.insert(table), batch)
