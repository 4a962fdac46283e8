"""A bot caught in mid-life: games at every stage, in the database and in Discord alike."""

import random
import time
from collections import defaultdict
from dataclasses import replace
from itertools import cycle
from typing import Any

import sqlalchemy as sa

from benchmarks.load.plan import Plan
from benchmarks.loopback.midlife import store_daily_deals
from benchmarks.loopback.model import Message, Person
from benchmarks.loopback.party import Party
from benchmarks.loopback.world import TOKEN_LIFE, World
from bot.publishing.pressure import Pressure
from bot.storage import rows, schema
from bot.storage.database import Database
from bot.storage.opening import open_database
from bot.tables import clock
from bot.tables.model import Options, Seat, Table
from bot.tables.paces import HOUR
from bot.tables.posts import TABLE, AnySlot, Posts, Token, dm
from bot.tables.venue import Venue
from cogs.delivery import transport
from cogs.delivery.plan import Planner
from cogs.delivery.renderer import message_json
from cogs.game_ui.ui import GameUIs
from cogs.games.registry import GAME_UIS
from games import computers
from games.chance import Luck
from games.match import Match
from games.registry import GAMES

_SAMPLE_GAMES = 30
_SLOW_GAMES_A_PERSON = 4
_BATCH = 5000


def _positions(players: int, rng: random.Random) -> list[Match]:
    """The start of every turn of some whole games."""
    positions = []
    for _ in range(_SAMPLE_GAMES):
        match, turns = Match.deal(GAMES["cubirds"], [0] * players, rng=rng), -1
        while (seat := match.state.to_act) is not None:
            if match.state.turns > turns:
                positions.append(match)
                turns = match.state.turns
            knowledge = (match.view(seat), match.events_for(seat))
            move = computers.choose("cubirds", *knowledge, "easy", rng.getrandbits(31))
            match = match.play(move, Luck(rng))
    return positions


class Seeder:
    def __init__(self, world: World, plan: Plan) -> None:
        self._world, self._plan, self._rng = world, plan, random.Random(0)
        self._positions = _positions(plan.players, self._rng)
        self._guilds = cycle([world.add_guild() for _ in range(plan.servers)])
        self._rows: defaultdict[sa.Table, list[dict[str, Any]]] = defaultdict(list)
        self._planner = Planner(GameUIs(GAME_UIS), Pressure(1), time.time)

    async def seed(self, address: str) -> list[Party]:
        """Store every game, and return the parties at those that will be played."""
        plan, world = self._plan, self._world
        self._rows[schema.guilds] = [{"id": each, "settings": "{}"} for each in world.guilds]
        async with open_database(address) as database:
            await store_daily_deals(database)
            for index in range(plan.stored - plan.tables):
                if index % _SLOW_GAMES_A_PERSON == 0:
                    people = self._people()
                table = self._table(people)
                self._store(table, self._posts(table, people))
                if index % _BATCH == 0:
                    await self._flush(database)
            parties = [self._party() for _ in range(plan.tables)]
            await self._flush(database)
        for _ in range(plan.channels - len(world.guild_of)):
            world.add_channel(next(self._guilds))
        return parties

    def _people(self) -> list[Person]:
        people = [self._world.add_person() for _ in range(self._plan.players)]
        usual = {"by_dm": True, "text_only": False, "seen_at": time.time()}
        self._rows[schema.people] += (
            {"user_id": p.id, "name": p.name, "dm_channel_id": p.dm_channel_id, **usual}
            for p in people
        )
        return people

    def _table(self, people: list[Person]) -> Table:
        guild_id, match = next(self._guilds), self._rng.choice(self._positions)
        slow = bool(self._plan.stored)
        moved_at = time.time() - (self._rng.uniform(2, 12) * HOUR if slow else 0)
        table = Table(
            self._world.new_id(),
            GAMES["cubirds"],
            Venue("server", self._world.add_channel(guild_id), guild_id),
            tuple(Seat(person.name, person.id) for person in people),
            Options("slow" if slow else "live"),
            moved_at,
            status="playing",
            version=len(match.moves),
            called_on_turn=match.state.turns,
            match=match,
        )
        return clock.wind(replace(table, step=table.first_step), moved_at)

    def _posts(self, table: Table, people: list[Person]) -> Posts:
        """Every message, noted as up to date."""
        began = table.touched_at - table.turns * self._plan.turn_seconds
        where: dict[AnySlot, tuple[int, float]] = {TABLE: (table.channel_id, began)}
        where |= {dm(person.id): (person.dm_channel_id, table.touched_at) for person in people}
        posts = Posts()
        for slot, (channel_id, sent_at) in where.items():
            posts = posts.with_post(slot, slot.kind(channel_id, self._world.new_id(), sent_at, 1))
        for slot, wanted in self._planner.wanted(table, posts).items():
            shown = replace(posts[slot], shows=wanted.key, announced=wanted.occasion)
            posts = posts.with_post(slot, shown)
        self._planner.release(table.id)
        return posts

    def _party(self) -> Party:
        people = self._people()
        table = self._table(people)
        party, posts = Party(self._world, table.channel_id, people), self._posts(table, people)
        for slot, wanted in self._planner.wanted(table, posts).items():
            assert wanted.draft
            message = self._world.post(posts[slot].channel_id, message_json(wanted.draft), {})
            token = self._token(table, message, message.reader or people[0])
            posts = posts.with_post(slot, replace(posts[slot], message_id=message.id, token=token))
        party.game.moves_before = table.step
        self._store(table, posts)
        return party

    def _token(self, table: Table, message: Message, person: Person) -> Token | None:
        """That of the last tap on a message: the table's Start, or the player's last move."""
        plan = self._plan
        if message.reader and table.turns < plan.players:
            return None  # they may not have had a turn yet
        age = plan.turn_seconds * (plan.players if message.reader else table.turns)
        if plan.stored or (plan.expired and not message.reader):
            age += TOKEN_LIFE
        tap = self._world.issue_token(person, message.channel_id, message, age)
        tap.acknowledged_at, tap.original = tap.sent_at, message
        return Token(tap.token, time.time() - age + transport.TOKEN_LIFE, message.id)

    def _store(self, table: Table, posts: Posts) -> None:
        place = {"id": table.id, "guild_id": table.guild_id, "channel_id": table.channel_id}
        row = {**place, **rows.table_row(table), **rows.status_row(table)}
        self._rows[schema.tables].append({**row, "posts": rows.posts_json(posts)})
        self._rows[schema.seats] += rows.seat_rows(table)

    async def _flush(self, database: Database) -> None:
        async with database.transaction() as connection:
            for table in schema.metadata.sorted_tables:
                if batch := self._rows.pop(table, None):
                    await connection.execute(sa.insert(table), batch)
