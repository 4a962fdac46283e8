"""People whose hands are private panels in the chat, which the bot reaches by tokens alone."""

import asyncio

from tests.harness.loopback import reading
from tests.harness.loopback.kinds import Kind
from tests.harness.loopback.model import Interaction, Message, Person
from tests.harness.loopback.party import Party, Tap, lists
from tests.harness.loopback.payloads import USER_INSTALL
from tests.harness.loopback.world import ANSWER_WITHIN, World


class Guests(Party):
    """In a group DM. Only the first has installed the app, and the others take no DMs from it."""

    def __init__(self, world: World, kind: Kind) -> None:
        world.installs.add(USER_INSTALL)
        people = [world.add_person(seat == 0, shares_server=False) for seat in range(kind.people)]
        super().__init__(world, world.add_group_dm(people), people, kind)
        self._panels: set[tuple[int, Person]] = set()  # opened so far, by table

    def _see(self, message: Message) -> None:
        super()._see(message)
        if self.games and message.reader and message.ephemeral and reading.turn_shown(message):
            self._panels.add((self.game.table_id, message.reader))

    async def tap(self) -> Tap:
        tap = self.press_next()
        answer = await self.answer_to(tap.interaction)
        if answer and answer.reader is None:  # the table took the response, and the hand follows
            await self.wait_at_most(ANSWER_WITHIN, lambda: tap.interaction.followed_by)
        if answer and not tap.accepted:
            await self._wait_a_moment()
        return tap

    async def _takes_effect(self, press: Interaction, seated: Person | None) -> bool:
        """The lobby may change through an earlier token, and the press be only acknowledged."""

        def shown() -> bool:
            lobby = self.game.table
            if self.game.turn or not (seated and lobby and lobby.json["embeds"]):
                return bool(self.game.turn)
            return lists(lobby, seated)

        self.on_interaction(press)
        await self.wait_at_most(ANSWER_WITHIN, shown)
        return shown()

    async def _after_refusal(self, known: int) -> None:
        await self._ask_for_table()  # a kill may have left one open that was never posted
        await super()._after_refusal(known)

    async def _ask_for_table(self) -> None:
        await self.answer_to(self.world.command(self.people[0], self.channel_id, "table"))

    async def fill_lobby(self, pause: float = 0.0) -> None:
        while self.game.table is None:  # a slow `/play` is answered in private, with no table
            await self._ask_for_table()
            await self.wait_at_most(ANSWER_WITHIN, lambda: self.game.table)
        await super().fill_lobby(pause)
        for person in self.people:
            while not self.game.over and (self.game.table_id, person) not in self._panels:
                await self._open_panel(person)
                await asyncio.sleep(pause)

    async def look_again(self) -> bool:
        return all([await self._open_panel(person) for person in self.people])

    def _hand_button(self) -> tuple[Message, dict[str, object]] | None:
        table = self.game.table
        if table is None or table.id not in self.world.messages:
            return None
        button = reading.doing(table, "hand")
        return (table, button) if button else None

    async def _open_panel(self, person: Person) -> bool:
        if not self._hand_button():
            await self._ask_for_table()
        if not (found := self._hand_button()):
            await self._wait_a_moment()
            return False
        press = self.world.press(person, *found)
        self.on_interaction(press)
        await self.wait_at_most(
            ANSWER_WITHIN, lambda: press.followed_by or _answered_privately(press)
        )
        return press.answer.done()


def _answered_privately(press: Interaction) -> bool:
    return press.answer.done() and press.answer.result().ephemeral


class DailyPlayers(Party):
    """One after another in a server's channel, since each has a single attempt."""

    def __init__(self, world: World, channel_id: int, kind: Kind) -> None:
        super().__init__(world, channel_id, [world.add_person()], kind)
        self._attempting, self._attempts = kind.games[0], 0

    def _ask_for_game(self, game: str, options: dict[str, object]) -> Interaction:
        if self._attempts < len(self.games):
            self.people, self._attempts = [self.world.add_person()], len(self.games)
        self._attempting = game
        return self.world.command(self.people[0], self.channel_id, "daily", game=game)

    async def look_again(self) -> bool:
        ask = self.world.command(self.people[0], self.channel_id, "daily", game=self._attempting)
        answer = await self.answer_to(ask)
        if answer and answer.json["embeds"] and not reading.turn_shown(answer):  # their result
            self.game.turn = reading.GAME_OVER
        return answer is not None


def gather(world: World, kind: Kind, guild_id: int) -> Party:
    """With no game yet. Guests leave the server unused."""
    if kind.venue == "guest":
        return Guests(world, kind)
    if kind.venue == "daily":
        return DailyPlayers(world, world.add_channel(guild_id), kind)
    people = [world.add_person() for _ in range(kind.people)]
    return Party(world, world.add_channel(guild_id), people, kind)
