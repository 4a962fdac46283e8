"""Hints during a game."""

from dataclasses import dataclass

from discord import app_commands

from bot.servers.settings import GuildStore
from bot.tables import play
from bot.tables.model import Table
from bot.tables.service import TableService
from bot.workers.thinking import Workers
from cogs.core.answer import Answer
from cogs.core.cog import TABLE_HELP, TableCog, Typed, answered, pressed, table_choices
from cogs.core.server_rules import require_server_hints
from cogs.game_ui.ui import GameUIs
from cogs.play.votes import offer_casual
from games.words import tr, translatable


@dataclass(eq=False)
class Coach(TableCog):
    tables: TableService
    guilds: GuildStore
    workers: Workers
    uis: GameUIs

    @app_commands.command(
        description=translatable("Privately, the best move and why (in a casual game)")
    )
    @app_commands.describe(
        allow=translatable("Host only: turn hints on or off at the table"), table=TABLE_HELP
    )
    @app_commands.autocomplete(table=table_choices)
    @answered
    async def hint(
        self, answer: Answer, allow: bool | None = None, table: Typed | None = None
    ) -> None:
        found = await self.finder.find(answer, table)
        if allow is None:
            await self._advise(answer, found)
            return
        if allow:
            await require_server_hints(self.guilds, found)
        await self.tables.change(found.id, lambda t, _: play.allow_hints(t, answer.user_id, allow))
        await answer.say(
            tr("Hints are on at this table.") if allow else tr("Hints are off at this table.")
        )

    @pressed("hint")
    async def hint_pressed(self, answer: Answer, table_id: int, step: int) -> None:
        table, _ = await self.finder.turn_pressed(answer, table_id, step)
        await self._advise(answer, table)

    async def _advise(self, answer: Answer, table: Table) -> None:
        await require_server_hints(self.guilds, table)
        if table.rated:
            await offer_casual(answer, table)
            return
        match, seat = play.require_turn(table, answer.user_id)
        play.require_hints(table)
        await answer.defer()
        move = await self.workers.best_move(answer.user_id, match, seat)
        # The hand shows it once it is stored, and it is stored only if the position still stands.
        await self.presenter.change(
            answer, table, lambda t, _: play.give_hint(t, answer.user_id, table.step, move)
        )
