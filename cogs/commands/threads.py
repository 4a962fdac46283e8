"""Opening a table in a new thread."""

from dataclasses import replace

import discord

from bot.errors import RefusalError
from bot.table_service import Opening, TableService
from bot.tables.model import Table
from cogs.delivery.transport import Transport
from games.words import in_language, tr


class NoThreadError(RefusalError):
    def __init__(self, code: int) -> None:
        super().__init__(
            tr("Discord would not open a thread (error {code}). Try `thread:False`.", code=code)
        )


async def open_in_thread(
    tables: TableService, transport: Transport, channel: discord.TextChannel, opening: Opening
) -> Table:
    await tables.require_room(opening.venue, opening.seats)
    with in_language(opening.language):
        host = opening.seats[opening.host].name
        name = tr("{game} with {name}", game=opening.rules.name, name=host)
    try:
        async with transport.counted():
            thread = await channel.create_thread(name=name, type=discord.ChannelType.public_thread)
    except discord.HTTPException as error:
        raise NoThreadError(error.code) from None
    return await tables.open(replace(opening, venue=replace(opening.venue, channel_id=thread.id)))
