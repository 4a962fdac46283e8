"""Leaving, coming back, taking a seat that was left, and taking an offered win."""

from dataclasses import dataclass

from discord import ButtonStyle, app_commands

from bot.tables import presence
from bot.tables.ending import resigning_loses
from bot.tables.model import Table
from cogs.core.answer import Answer
from cogs.core.cog import TableCog, Typed, answered, pressed, table_option
from cogs.core.roster import Roster
from cogs.messages.draft import Draft, address, button
from cogs.messages.text import lines, place
from cogs.tables.policy_ui import ui_for
from cogs.tables.status import win_button
from games.words import tr, translatable


@dataclass(eq=False)
class Seats(TableCog):
    roster: Roster

    @app_commands.command(description=translatable("Give up your seat; in a game, this resigns"))
    @table_option
    @answered
    async def leave(self, answer: Answer, table: Typed | None = None) -> None:
        found = await self.finder.find(answer, table, prefer_waiting=False)
        if question := ui_for(found.policy).leave_question(found):
            await answer.private(question)
            return

        def leave_unless_it_resigns(table: Table, now: float) -> Table:
            return table if _leaving_resigns(table) else presence.leave(table, answer.user_id, now)

        after = await self.tables.change(found.id, leave_unless_it_resigns)
        if _leaving_resigns(after):
            await answer.private(_resign_draft(after, after.require_seat(answer.user_id)))
        else:
            await answer.say(_left_text(after))

    @pressed("resign", private=True)
    async def resign(self, answer: Answer, table_id: int, sure: int) -> None:
        await self.finder.pressed(answer, table_id)
        if not sure:
            await answer.update(Draft(tr("You did not resign.")))
            return
        left = await self.tables.change(table_id, answer.does(presence.leave))
        await answer.update(Draft(_left_text(left)))

    @pressed("back")
    async def back(self, answer: Answer, table_id: int) -> None:
        await self.change_pressed(answer, table_id, answer.does(presence.come_back))

    @pressed("win")
    async def take_win(self, answer: Answer, table_id: int) -> None:
        await self.change_pressed(answer, table_id, answer.does(presence.take_win))

    @pressed("sit")
    async def take_seat(self, answer: Answer, table_id: int, index: int) -> None:
        table = await self.finder.pressed(answer, table_id)
        seat = await self.roster.seat_for(answer)
        table = await self.presenter.respond(
            answer, table, lambda: self.tables.take_seat(table_id, index, seat)
        )
        await self.presenter.offer_hand(answer, table)


def _leaving_resigns(table: Table) -> bool:
    return table.status == "playing" and (not table.solo or resigning_loses(table))


def _resign_draft(table: Table, seat: int) -> Draft:
    may_win = seat in presence.may_take_win(table)
    text = lines(
        tr("Resign {place}? You lose the game, and can't come back.", place=place(table)),
        tr("It is rated, so your rating will fall.") if table.rated else "",
        tr("You can **Take the win** instead.") if may_win else "",
    )
    row = [
        button(tr("Resign"), address("resign", table.id, 1), ButtonStyle.danger),
        button(tr("Keep playing"), address("resign", table.id, 0)),
    ]
    return Draft(text, rows=[win_button(table) + row if may_win else row])


def _left_text(table: Table) -> str:
    if table.status == "finished":
        return tr("You resigned {place}, and the game is over.", place=place(table))
    if not table.is_open:
        return tr(
            "You left {place}. Nobody else was there, so the table has closed.", place=place(table)
        )
    if table.match:
        return tr("You left {place}. The autopilot has your cards.", place=place(table))
    return tr("You left {place}.", place=place(table))
