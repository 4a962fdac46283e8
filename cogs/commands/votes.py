"""Votes: to stop, to pause, and to go casual."""

from bot.tables.model import Table
from cogs.interactions.answer import Answer
from cogs.messages.address import address
from cogs.messages.draft import button
from games.words import tr


async def offer_casual(answer: Answer, table: Table) -> None:
    """What asking for a hint does at a rated table."""
    table.require_match()
    table.require_seat(answer.user_id)
    await answer.say(
        tr(
            "This game is rated, so it has no hints. If everyone agrees, it goes on as a casual "
            "game, with hints for all."
        ),
        [button(tr("Ask to go casual"), address("go-casual", table.id))],
    )
