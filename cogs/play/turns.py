"""Seeing your hand, the table and its details, taking a turn by taps, and asking for a hint."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from discord import app_commands

from bot.errors import RefusalError
from bot.publishing import amendments
from bot.publishing.posts import TABLE
from bot.publishing.publisher import Publisher
from bot.servers.store import GuildStore
from bot.tables import play
from bot.tables.model import Table
from bot.tables.store import TableStore
from bot.times import MINUTE
from bot.workers.thinking import Workers
from cogs.core.answer import Answer
from cogs.core.cog import TableCog, Typed, answered, pressed, table_option
from cogs.core.server_rules import require_server_hints
from cogs.game_ui.ui import GameUIs
from cogs.messages.controls import menu_move
from cogs.messages.draft import Draft, address, button, numbered
from cogs.tables.details import Section, details_draft
from games.words import tr, translatable

_TOKEN_RUNNING_OUT = 4 * MINUTE


@dataclass(eq=False)
class Turns(TableCog):
    store: TableStore
    publisher: Publisher[Table]
    uis: GameUIs
    now: Callable[[], float]
    guilds: GuildStore
    workers: Workers

    @app_commands.command(description=translatable("Show your hand, privately"))
    @table_option
    @answered
    async def hand(self, answer: Answer, table: Typed | None = None) -> None:
        found = await self.finder.find(answer, table)
        found.require_seat(answer.user_id)
        found.require_match()
        await self.presenter.open_hand(answer, found)

    @app_commands.command(
        name="table", description=translatable("Bring the table to the foot of the channel")
    )
    @answered
    async def show_table(self, answer: Answer) -> None:
        table = await self.store.open_in(answer.venue.channel_id)
        if table is None:
            raise RefusalError(
                tr("There is no table here. Open one with `/play`, or see `/games`.")
            )
        await self.presenter.post_table(answer, table)
        self._try_channel_again(table)

    @pressed("hand")
    async def my_hand(self, answer: Answer, table_id: int) -> None:
        table = await self.finder.pressed(answer, table_id)
        table.require_seat(answer.user_id)
        table.require_dealt()
        if await self._table_needs_token(answer, table):
            # Acknowledging as an update makes this press's token good for editing the table.
            await answer.defer()
            self.publisher.amend(table.id, TABLE, amendments.token_renewed(answer.response.token))
        await self.presenter.open_hand(answer, table)
        self._try_channel_again(table)

    async def _table_needs_token(self, answer: Answer, table: Table) -> bool:
        """Whether to use this press to renew the table's token. If so, the panel is a follow-up."""
        post = (await self.publisher.posts(table.id))[TABLE]
        if not (table.is_open and answer.pressed and answer.pressed.id == post.message_id):
            return False
        return post.token is None or post.token.expires_at < self.now() + _TOKEN_RUNNING_OUT

    def _try_channel_again(self, table: Table) -> None:
        if table.obstacles and table.is_open:  # The obstacle may have gone unnoticed.
            self.publisher.amend(table.id, TABLE, amendments.redraw)

    @pressed("next-game")
    async def next_game(self, answer: Answer, table_id: int) -> None:
        answer.table_id = table_id
        waiting = await self.store.waiting_for(answer.user_id)
        if not waiting:
            raise RefusalError(tr("No table is waiting for you now. `/games` lists them all."))
        await self.presenter.open_hand(answer, waiting[0])

    @pressed("move", repeatable=True)  # Its button names one step of the game.
    async def move(self, answer: Answer, table_id: int, step: int, index: int) -> None:
        table, _ = await self.finder.turn_pressed(answer, table_id, step)
        move = numbered(table.require_match().legal, index)
        await self.presenter.change(answer, table, answer.does(play.move, move, step))

    @pressed("undo")
    async def undo(self, answer: Answer, table_id: int, step: int) -> None:
        table, _ = await self.finder.turn_pressed(answer, table_id, step)
        await self.presenter.change(answer, table, answer.does(play.take_back, step))

    @pressed("pick", repeatable=True)
    async def pick(self, answer: Answer, table_id: int, step: int, index: int) -> None:
        table, _ = await self.finder.turn_pressed(answer, table_id, step)
        picked = numbered(table.require_match().legal, index)
        await self.presenter.preview(answer, table, picked)

    @pressed("unpick")
    async def unpick(self, answer: Answer, table_id: int, step: int, _: int) -> None:
        table, _ = await self.finder.turn_pressed(answer, table_id, step)
        await self.presenter.preview(answer, table, None)

    @pressed("look", private=True)
    async def look_ahead(self, answer: Answer, table_id: int, index: int) -> None:
        table = await self.finder.pressed(answer, table_id)
        table.require_seat(answer.user_id)
        table.require_match()
        looks = self.uis[table.game].looks
        await self.presenter.look_ahead(answer, table, numbered(looks, index))

    @pressed("menu")
    async def menu(self, answer: Answer, table_id: int, step: int, _: int) -> None:
        table, seat = await self.finder.turn_pressed(answer, table_id, step)
        picked = menu_move(self.uis[table.game], table.require_match().view(seat), answer.chosen)
        await self.presenter.preview(answer, table, picked)

    @pressed("details")
    async def open_details(self, answer: Answer, table_id: int) -> None:
        await answer.private(await self._page(answer, table_id, Section.POSITION, 0))

    @pressed("details-at", private=True)
    async def turn_to(self, answer: Answer, table_id: int, section: int, page: int, _: int) -> None:
        await answer.update(
            await self._page(answer, table_id, numbered(list(Section), section), page)
        )

    async def _page(self, answer: Answer, table_id: int, section: Section, page: int) -> Draft:
        table = await self.finder.pressed(answer, table_id)
        return details_draft(table, answer.user_id, self.uis, section, page)

    @app_commands.command(
        description=translatable("Privately, the best move and why (in a casual game)")
    )
    @app_commands.describe(allow=translatable("Host only: turn hints on or off at the table"))
    @table_option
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
            await _offer_casual(answer, table)
            return
        match, seat = play.require_turn(table, answer.user_id)
        play.require_hints(table)
        await answer.defer()
        note = tr("Your clock is running, so don't wait for me.") if table.clock.deadline else ""
        warn = partial(answer.warn_of_wait, note)
        plan = play.standing_plan(table)
        plan = plan or await self.workers.advise(answer.user_id, match, seat, warn)
        # The hand shows it once it is stored, and it is stored only if the position still stands.
        await self.presenter.change(
            answer, table, lambda t, _: play.give_hint(t, answer.user_id, table.step, plan)
        )


async def _offer_casual(answer: Answer, table: Table) -> None:
    """Answer a request for a hint at a rated table, by offering a vote to go casual."""
    table.require_match()
    table.require_seat(answer.user_id)
    await answer.say(
        tr(
            "This game is rated, so it has no hints. If everyone agrees, it goes on as a casual "
            "game, with hints for all."
        ),
        [button(tr("Ask to go casual"), address("go-casual", table.id))],
    )
