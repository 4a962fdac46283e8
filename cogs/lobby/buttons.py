"""The lobby's buttons."""

from dataclasses import dataclass

from bot.servers.settings import GuildStore
from bot.tables import lobby, manage, play, presence
from bot.tables.model import Table
from bot.tables.parts import Terms
from bot.tables.service import Change, TableService
from cogs.core.answer import Answer
from cogs.core.cog import TableCog, pressed
from cogs.core.roster import Roster
from cogs.core.server_rules import require_server_hints
from cogs.messages.address import address, numbered
from cogs.messages.draft import Draft, button
from cogs.messages.text import level_name, seat_name
from cogs.tables.lobby import PACE_NUMBERS
from games.computers import LEVELS
from games.words import tr


@dataclass(eq=False)
class Lobby(TableCog):
    tables: TableService
    guilds: GuildStore
    roster: Roster

    @pressed("join")
    async def join(self, answer: Answer, table_id: int) -> None:
        table = await self.finder.pressed(answer, table_id)
        seat = await self.roster.seat_for(answer)

        async def join() -> Table:
            joined = await self.tables.join(table_id, seat)
            accepted = joined.options.challenge and not lobby.unconfirmed(joined)
            return await self.tables.start(table_id, answer.user_id) if accepted else joined

        table = await self.presenter.respond(answer, table, join)
        await self.presenter.offer_hand(answer, table)

    @pressed("decline")
    async def decline(self, answer: Answer, table_id: int) -> None:
        await self._rearrange(
            answer, table_id, lambda t, now: lobby.decline(t, answer.user_id, now)
        )

    @pressed("leave")
    async def leave(self, answer: Answer, table_id: int) -> None:
        await self._rearrange(
            answer, table_id, lambda t, now: presence.leave_lobby(t, answer.user_id, now)
        )

    @pressed("confirm")
    async def confirm(self, answer: Answer, table_id: int, rated: int, pace: int) -> None:
        seen = Terms(bool(rated), numbered(PACE_NUMBERS, pace))
        await self._rearrange(answer, table_id, lambda t, _: lobby.confirm(t, answer.user_id, seen))

    async def _rearrange(self, answer: Answer, table_id: int, change: Change) -> None:
        table = await self.finder.pressed(answer, table_id)
        await self.presenter.respond(answer, table, lambda: self.tables.rearrange(table_id, change))

    @pressed("start")
    async def start(self, answer: Answer, table_id: int) -> None:
        table = await self.finder.pressed(answer, table_id)
        table = await self.presenter.respond(
            answer, table, lambda: self.tables.start(table_id, answer.user_id)
        )
        await self.presenter.offer_hand(answer, table)

    @pressed("hints")
    async def hints(self, answer: Answer, table_id: int, allowed: int) -> None:
        table = await self.finder.pressed(answer, table_id)
        if allowed:
            await require_server_hints(self.guilds, table)
        await self.presenter.change(
            answer, table, lambda t, _: play.allow_hints(t, answer.user_id, bool(allowed))
        )

    @pressed("computer")
    async def choose_level(self, answer: Answer, table_id: int) -> None:
        table = await self.finder.pressed(answer, table_id)
        manage.add_computer(table, answer.user_id, "easy", 0)  # only to refuse before asking
        levels = enumerate(LEVELS)
        row = [button(level_name(level), address("level", table_id, i)) for i, level in levels]
        await answer.say(
            tr(
                "**Easy** suits a first game. **Medium** plays soundly. **Hard** thinks ahead and "
                "remembers what it has seen. None of them can see your cards."
            ),
            row,
        )

    @pressed("level")
    async def add_computer(self, answer: Answer, table_id: int, level: int) -> None:
        answer.require_private()
        chosen = numbered(LEVELS, level)
        await self.finder.pressed(answer, table_id)
        table = await self.tables.change(
            table_id, lambda t, now: manage.add_computer(t, answer.user_id, chosen, now)
        )
        name = seat_name(table, len(table.seats) - 1)
        await answer.update(Draft(tr("{name} has a seat. Tap **Start** when ready.", name=name)))

    @pressed("no-computer")
    async def remove_computer(self, answer: Answer, table_id: int) -> None:
        table = await self.finder.pressed(answer, table_id)
        await self.presenter.change(
            answer, table, lambda t, now: manage.remove_computer(t, answer.user_id, now)
        )
