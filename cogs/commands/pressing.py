"""Answering a button that may be on the table, on a hand, or on a short notice."""

from bot.table_changer import Change, TableChanger
from bot.tables.model import Table
from cogs.interactions.answer import Answer
from cogs.interactions.presenter import Deed, Presenter
from cogs.messages.draft import Draft
from games.words import tr


async def respond(presenter: Presenter, answer: Answer, table: Table, deed: Deed) -> Table:
    """A table or hand shows the outcome itself. A notice, which has no embed, must not."""
    if answer.pressed is None or answer.pressed.embeds:
        return await presenter.respond(answer, table, deed)
    table = await deed()
    if answer.pressed.flags.ephemeral:
        await answer.update(Draft(tr("Done.")))
    else:
        await answer.defer()  # the publisher changes or removes it
    return table


async def change(
    presenter: Presenter, tables: TableChanger, answer: Answer, table: Table, to: Change
) -> Table:
    return await respond(presenter, answer, table, lambda: tables.change(table.id, to))
