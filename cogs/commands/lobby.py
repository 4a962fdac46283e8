"""The lobby's buttons."""

from bot.errors import RefusalError
from bot.tables import lobby, play, presence
from cogs.interactions.answer import Answer
from cogs.interactions.cog import Cog, pressed
from cogs.interactions.router import UNKNOWN_BUTTON
from cogs.messages.address import address
from cogs.messages.draft import Draft, button
from games.computers import LEVELS

_LEVELS = (
    "**Easy** suits a first game. **Medium** plays soundly. **Hard** thinks ahead and remembers "
    "what it has seen. None of them can see your cards."
)


class Lobby(Cog):
    @pressed("join")
    async def join(self, answer: Answer, table_id: int) -> None:
        table = await self.presenter.table_pressed(answer, table_id)
        seat = await self.services.people.seat_for(answer.user_id, answer.name)
        await self.presenter.respond(
            answer, table, lambda: self.services.tables.join(table_id, seat)
        )

    @pressed("leave")
    async def leave(self, answer: Answer, table_id: int) -> None:
        table = await self.presenter.table_pressed(answer, table_id)
        await self.respond(
            answer, table, lambda t, now: presence.leave_lobby(t, answer.user_id, now)
        )

    @pressed("start")
    async def start(self, answer: Answer, table_id: int) -> None:
        table = await self.presenter.table_pressed(answer, table_id)
        deal = await self.services.tables.dealer(table, answer.user_id)
        await self.presenter.offer_hand(answer, await self.respond(answer, table, deal))

    @pressed("hints")
    async def hints(self, answer: Answer, table_id: int, allowed: int) -> None:
        table = await self.presenter.table_pressed(answer, table_id)
        if allowed:
            play.require_hints(
                (await self.services.guilds.settings(table.guild_id)).hints, "server"
            )
        await self.respond(
            answer, table, lambda t, _: play.allow_hints(t, answer.user_id, bool(allowed))
        )

    @pressed("computer")
    async def choose_level(self, answer: Answer, table_id: int) -> None:
        table = await self.presenter.table_pressed(answer, table_id)
        lobby.add_computer(table, answer.user_id, "easy", 0)  # only to refuse before asking
        levels = enumerate(LEVELS)
        row = [button(level.capitalize(), address("level", table_id, i)) for i, level in levels]
        await answer.say(_LEVELS, row)

    @pressed("level")
    async def add_computer(self, answer: Answer, table_id: int, level: int) -> None:
        self.require_private(answer)
        if level >= len(LEVELS):
            raise RefusalError(UNKNOWN_BUTTON)
        await self.presenter.table_pressed(answer, table_id)
        table = await self.services.tables.change(
            table_id, lambda t, now: lobby.add_computer(t, answer.user_id, LEVELS[level], now)
        )
        await answer.update(Draft(f"{table.seats[-1].name} has a seat. Tap **Start** when ready."))

    @pressed("no-computer")
    async def remove_computer(self, answer: Answer, table_id: int) -> None:
        table = await self.presenter.table_pressed(answer, table_id)
        await self.respond(
            answer, table, lambda t, now: lobby.remove_computer(t, answer.user_id, now)
        )
