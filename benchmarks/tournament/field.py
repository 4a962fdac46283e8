"""An organiser and entrants on the loopback Discord, who know only what its messages show."""

import asyncio
import random
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import UTC, datetime, timedelta

from tests.harness.loopback import reading
from tests.harness.loopback.model import Message, Person
from tests.harness.loopback.payloads import Json
from tests.harness.loopback.process import until
from tests.harness.loopback.world import World

_PATIENCE = 30.0  # Discord drops an answer that is late, though the deed is done.
_RESIGNS = 0.3  # the chance, at each tap: the rounds are on trial here, and not the games


def _button(message: Message | None, action: str) -> Json | None:
    buttons = reading.buttons(message) if message else ()
    return next((each for each in buttons if each["custom_id"].split(":")[1] == action), None)


class Field:
    def __init__(self, world: World, size: int) -> None:
        """Make it before the bot starts, for the bot to know the server."""
        self.world, self.guild_id = world, world.add_guild()
        self.channel_id = world.add_channel(self.guild_id)
        self.organiser, self.people = world.add_person(), [world.add_person() for _ in range(size)]
        self.organiser.manages_servers = True
        self.told = Counter[str]()  # how the answers to Enter began

    def public(self, channel_id: int) -> list[Message]:
        messages = self.world.messages.values()
        return [each for each in messages if each.channel_id == channel_id and not each.ephemeral]

    @property
    def posts(self) -> list[Message]:
        """This leaves out the short notices."""
        return [each for each in self.public(self.channel_id) if each.json["embeds"]]

    @property
    def threads(self) -> list[int]:
        threads = self.world.threads
        return [int(each["id"]) for each in threads if int(each["guild_id"]) == self.guild_id]

    @property
    def over(self) -> bool:
        return any(post.filenames for post in self.posts)

    async def create(self, **options: int | str) -> None:
        where = self.organiser, self.channel_id
        await self.world.command(*where, "settings", time_zone="UTC").answer_within(_PATIENCE)
        self.world.command(*where, "tournament create", game="cubirds", **options)
        await until(lambda: self.posts, "the sign-up")

    async def create_night(self, rounds: int, to_check_in: float = 25.0) -> None:
        """It begins at the first whole minute that leaves people those seconds."""
        at = datetime.now(UTC) + timedelta(minutes=1, seconds=to_check_in)
        day, time = f"{at:%F}", f"{at:%Hh%M}"
        await self.create(rounds=rounds, seats=4, day=day, time=time, repeat="weekly")

    async def until_check_in(self) -> None:
        """Whoever enters sooner would have to tap again, and these people tap only once."""
        await until(lambda: reading.labelled(self.posts[0], "Check in"), "the check-in")

    async def sign_up(self, rounds: int) -> None:
        await self.create(rounds=rounds)
        for person in self.people:
            await self.press(person, "cup-enter")

    @property
    def sign_ups(self) -> list[Message]:
        return [each for each in self.posts if _button(each, "cup-begin")]

    async def until_next_sign_up(self, within: float) -> None:
        """A busy bot posts the end before it edits the old post, whose Enter is then refused."""

        def is_alone() -> bool:
            return bool(self.sign_ups) and self.sign_ups[0] is not self.posts[0]

        await until(is_alone, "next week's sign-up to be the only one", within)

    async def enter(self, person: Person) -> None:
        """Tap until the bot answers, as it may be dead."""
        while True:
            await until(lambda: self.sign_ups, "a sign-up")
            post = self.sign_ups[0]
            button = _button(post, "cup-enter")
            if button and (said := await self.world.press(person, post, button).answer_within(2)):
                self.told[said.json["content"].partition("<")[0]] += 1
                return

    async def press(self, person: Person, action: str) -> None:
        button = _button(self.posts[0], action)
        assert button, f"the tournament's message has no {action}"
        await self.world.press(person, self.posts[0], button).answer_within(_PATIENCE)

    @asynccontextmanager
    async def playing(self, rng: random.Random) -> AsyncIterator[None]:
        async with asyncio.TaskGroup() as group:
            players = [group.create_task(self._play(person, rng)) for person in self.people]
            yield
            for player in players:
                player.cancel()

    async def _play(self, person: Person, rng: random.Random) -> None:
        """Until cancelled: make a few moves in each game, and then resign it."""
        while True:
            await asyncio.sleep(rng.uniform(0.05, 0.4))
            hands = [m for m in self.public(person.dm_channel_id) if reading.turn_buttons(m)]
            if hands and rng.random() > _RESIGNS:
                choice = reading.fancy(reading.turn_buttons(hands[-1]), rng)
                await self.world.press(person, hands[-1], choice).answer_within(2)
            elif hands:
                leave = self.world.command(person, person.dm_channel_id, "leave")
                question = await leave.answer_within(5)
                if question and (button := _button(question, "resign")):
                    await self.world.press(person, question, button).answer_within(2)
