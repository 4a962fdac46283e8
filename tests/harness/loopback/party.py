"""Friends who play in one channel, knowing only what the bot's messages show them."""

import asyncio
import random
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from tests.harness.loopback import reading
from tests.harness.loopback.kinds import CUBIRDS, Kind
from tests.harness.loopback.model import Interaction, Message, Person
from tests.harness.loopback.payloads import Json
from tests.harness.loopback.reading import GAME_OVER, Control
from tests.harness.loopback.world import ANSWER_WITHIN, World

_PATIENCE_ONCE_DEFERRED = 20.0
_ASK_AGAIN_AFTER = 5.0


class Tap(NamedTuple):
    control: Control
    interaction: Interaction

    @property
    def accepted(self) -> bool:
        """Whether the bot answered with the hand, which a refusal never does."""
        answer, after = self.interaction.answer, self.interaction.followed_by
        if not answer.done():
            return False
        # A guest table may take the response for itself, and the hand then follows.
        if answer.result().reader is None:
            return bool(after and after.reader and reading.turn_shown(after))
        return answer.result() is self.interaction.pressed


class Refusal(NamedTuple):
    at: float
    as_id: int  # the same moment, to compare with a table's id


@dataclass
class Game:
    """One game, as its players saw it."""

    table_id: int
    moves_before: int = 0  # those of a game that they took up part-way
    moves: list[Tap] = field(default_factory=list)
    table: Message | None = None
    hand: Message | None = None  # the latest to have had a turn's buttons
    step: int = -1
    turn: int = 0
    # When a hand with buttons, and the public table, first showed each turn.
    hand_times: dict[int, float] = field(default_factory=dict)
    table_times: dict[int, float] = field(default_factory=dict)

    @property
    def over(self) -> bool:
        return self.turn == GAME_OVER


class Party:
    def __init__(
        self, world: World, channel_id: int, people: Sequence[Person], kind: Kind = CUBIRDS
    ) -> None:
        self.world, self.channel_id, self.people, self.kind = world, channel_id, people, kind
        self.games: list[Game] = []
        self.refusals: list[Refusal] = []  # of a new game
        self.first_game = 0  # where it begins its kind's rotation
        self.on_interaction: Callable[[Interaction], None] = lambda interaction: None
        self._news = asyncio.Event()
        self._rng = random.Random(channel_id)
        for watched in (channel_id, *(person.dm_channel_id for person in people)):
            world.watchers[watched] = self._see

    @property
    def game(self) -> Game:
        return self.games[-1]

    def _see(self, message: Message) -> None:
        self._news.set()
        table_id = reading.table_named(message)
        if table_id is None and self.games and message is self.game.hand:  # a daily deal's end
            table_id = self.game.table_id
        if table_id and (not self.games or table_id > self.game.table_id):
            self.games.append(Game(table_id))
        game = next((game for game in reversed(self.games) if game.table_id == table_id), None)
        if game is None or not message.json["embeds"]:
            return
        turn, now = reading.turn_shown(message) or 0, time.monotonic()
        game.turn = max(game.turn, turn)
        if message.reader is None:
            game.table = message
            game.table_times.setdefault(turn, now)
        elif choices := reading.turn_buttons(message):
            game.hand_times.setdefault(turn, now)
            if (step := reading.control(choices[0]).step) >= game.step:
                game.hand, game.step = message, step
        elif turn == GAME_OVER:
            game.hand_times.setdefault(turn, now)

    @property
    def choices(self) -> list[Json]:
        """The buttons in front of whoever is to act."""
        hand = self.game.hand if self.games and not self.game.over else None
        return reading.turn_buttons(hand) if hand and hand.id in self.world.messages else []

    async def wait_for(self, condition: Callable[[], object]) -> None:
        while not condition():
            self._news.clear()
            await self._news.wait()

    async def wait_at_most(self, seconds: float, condition: Callable[[], object]) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await self.wait_for(condition)

    async def wait_for_hand(self) -> bool:
        """False if the game ends instead."""
        await self.wait_for(lambda: self.choices or (self.games and self.game.over))
        return not self.game.over

    async def answer_to(self, interaction: Interaction) -> Message | None:
        """None where Discord would tell the person that the interaction failed."""
        self.on_interaction(interaction)
        answer = await interaction.answer_within(ANSWER_WITHIN)
        if answer is None and interaction.acknowledged_at is not None:
            return await interaction.answer_within(_PATIENCE_ONCE_DEFERRED)
        return answer

    def press_next(self) -> Tap:
        hand, button = self.game.hand, reading.fancy(self.choices, self._rng)
        assert hand and hand.reader
        tap = Tap(reading.control(button), self.world.press(hand.reader, hand, button))
        if tap.control.action == "move":
            self.game.moves.append(tap)
        return tap

    async def tap(self) -> Tap:
        tap = self.press_next()
        if await self.answer_to(tap.interaction) and not tap.accepted:
            await self._wait_a_moment()
        return tap

    async def _wait_a_moment(self) -> None:
        """After a refusal, as a person would before trying again."""
        self._news.clear()
        with suppress(TimeoutError):
            await asyncio.wait_for(self._news.wait(), 1.0)

    async def play(self, turns: int = GAME_OVER, pause: float = 0.0) -> None:
        """Play that many more turns, or to the end."""
        await self.wait_for_hand()
        last = self.game.turn + turns
        while await self.wait_for_hand() and self.game.turn < last:
            await self.tap()
            await asyncio.sleep(pause)

    async def open_game(self, game: str = "cubirds", pause: float = 0.0, **options: object) -> None:
        """From `/play` to the deal, repeating whatever goes unanswered."""
        await self.open_lobby(game, **options)
        await self.fill_lobby(pause)

    @property
    def next_game(self) -> str:
        return self.kind.games[(self.first_game + len(self.games)) % len(self.kind.games)]

    async def be_seated(self, pause: float = 0.0) -> None:
        """At a dealt game of their kind, from wherever they have got to."""
        if not self.games or self.game.over:
            await self.open_lobby(self.next_game, **self.kind.options)
        await self.fill_lobby(pause)

    async def look_again(self) -> bool:
        """Ask for any message that only a tap can bring back, and say whether that was answered.

        In a server, none needs a tap.
        """
        return True

    async def open_lobby(self, game: str, **options: object) -> None:
        known = len(self.games)
        while len(self.games) == known:
            answer = await self.answer_to(self._ask_for_game(game, options))
            if len(self.games) == known and answer and answer.ephemeral:
                self.refusals.append(Refusal(time.monotonic(), self.world.new_id()))
                await self._after_refusal(known)
            elif len(self.games) == known:
                await self._wait_a_moment()
        # Words that came once the table was open told of its being late, and refused nothing.
        self.refusals = [each for each in self.refusals if each.as_id < self.game.table_id]

    def _ask_for_game(self, game: str, options: dict[str, object]) -> Interaction:
        return self.world.command(self.people[0], self.channel_id, "play", game=game, **options)

    async def _after_refusal(self, known: int) -> None:
        await self.wait_at_most(_ASK_AGAIN_AFTER, lambda: len(self.games) > known)

    async def fill_lobby(self, pause: float = 0.0) -> None:
        for guest in self.people[1:]:
            await self._press_in_lobby(guest, "Join", pause, seated=guest)
        await self._press_in_lobby(self.people[0], "Start", pause)

    async def _press_in_lobby(
        self, person: Person, label: str, pause: float, seated: Person | None = None
    ) -> None:
        while not self.game.turn:
            await asyncio.sleep(pause)
            await self.wait_for(lambda: self.game.table or self.game.turn)
            lobby = self.game.table
            button = reading.labelled(lobby, label) if lobby else None
            if lobby is None or button is None or (seated and lists(lobby, seated)):
                return
            if await self._takes_effect(self.world.press(person, lobby, button), seated):
                return
            await self._wait_a_moment()

    async def _takes_effect(self, press: Interaction, seated: Person | None) -> bool:
        return await self.answer_to(press) is press.pressed


def lists(lobby: Message, person: Person) -> bool:
    players = lobby.json["embeds"][0]["fields"][0]["value"]
    return any(line.endswith(person.name) for line in players.splitlines())
