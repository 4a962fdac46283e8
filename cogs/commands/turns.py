"""Seeing your hand and the table, and taking a turn by taps."""

from dataclasses import replace

from discord import app_commands

from bot.errors import RefusalError
from bot.publishing.publisher import unshown
from bot.tables import play
from bot.tables.model import Table
from bot.tables.posts import TABLE_SLOT, Post
from cogs.games.registry import FACES
from cogs.interactions.answer import Answer
from cogs.interactions.cog import TABLE_HELP, Cog, Typed, answered, pressed, table_choices
from cogs.interactions.router import UNKNOWN_BUTTON


class Turns(Cog):
    @app_commands.command(description="Show your hand, privately")
    @app_commands.describe(table=TABLE_HELP)
    @app_commands.autocomplete(table=table_choices)
    @answered
    async def hand(self, answer: Answer, table: Typed | None = None) -> None:
        found = await self.find(answer, table)
        seat = found.require_seat(answer.user_id)
        found.require_match()
        await self.presenter.open_hand(answer, found, seat)

    @app_commands.command(name="table", description="Bring the table to the foot of the channel")
    @answered
    async def show_table(self, answer: Answer) -> None:
        table = await self.services.store.open_in(answer.channel_id)
        if table is None:
            raise RefusalError("There is no table here. Open one with `/play`, or see `/games`.")
        await self.presenter.post_table(
            answer, table.id, table.guild_id is None, lambda: self.services.tables.get(table.id)
        )
        self._try_channel_again(table)

    @pressed("hand")
    async def my_hand(self, answer: Answer, table_id: int) -> None:
        table = await self.presenter.table_pressed(answer, table_id)
        if answer.pressed_in_public:
            await self._renew_token(answer, table)
        seat = table.require_seat(answer.user_id)
        table.require_dealt()
        await self.presenter.open_hand(answer, table, seat)
        self._try_channel_again(table)

    async def _renew_token(self, answer: Answer, table: Table) -> None:
        """Acknowledging as an update makes this press's token good for editing the table."""
        await answer.defer()
        token = answer.token

        def renewed(post: Post) -> Post:
            return replace(post, token=token) if post.message_id == token.original_id else post

        if table.is_open:
            self.services.publisher.amend(table.id, TABLE_SLOT, renewed)

    def _try_channel_again(self, table: Table) -> None:
        if table.obstacle and table.is_open:  # in case the news of its end was missed
            self.services.publisher.amend(table.id, TABLE_SLOT, unshown)

    @pressed("move")
    async def move(self, answer: Answer, table_id: int, step: int, index: int) -> None:
        table, _ = await self.turn_pressed(answer, table_id, step)
        move = _legal_move(table, index)
        await self.respond(
            answer, table, lambda t, now: play.move(t, answer.user_id, move, step, now)
        )

    @pressed("undo")
    async def undo(self, answer: Answer, table_id: int, step: int) -> None:
        table, _ = await self.turn_pressed(answer, table_id, step)
        await self.respond(
            answer, table, lambda t, now: play.take_back(t, answer.user_id, step, now)
        )

    @pressed("pick")
    async def pick(self, answer: Answer, table_id: int, step: int, index: int) -> None:
        table, seat = await self.turn_pressed(answer, table_id, step)
        await self.presenter.look_closer(answer, table, seat, _legal_move(table, index))

    @pressed("unpick")
    async def unpick(self, answer: Answer, table_id: int, step: int, _: int) -> None:
        table, seat = await self.turn_pressed(answer, table_id, step)
        await self.presenter.look_closer(answer, table, seat, None)

    @pressed("menu")
    async def menu(self, answer: Answer, table_id: int, step: int, _: int) -> None:
        table, seat = await self.turn_pressed(answer, table_id, step)
        view, menu_move = table.require_match().view(seat), FACES[table.game].menu_move
        chosen = [int(value) for value in answer.chosen if value.isdecimal()]
        move = menu_move(view, chosen) if menu_move else None
        if move not in view.legal:
            raise RefusalError(UNKNOWN_BUTTON)
        await self.presenter.look_closer(answer, table, seat, move)


def _legal_move(table: Table, index: int) -> str:
    legal = table.require_match().legal
    if index >= len(legal):
        raise RefusalError(UNKNOWN_BUTTON)
    return legal[index]
