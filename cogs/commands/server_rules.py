"""What a server's settings forbid."""

from bot.errors import RefusalError
from bot.storage.guilds import GuildStore
from bot.tables.model import Table
from games.words import tr


async def require_server_hints(guilds: GuildStore, table: Table) -> None:
    if not (await guilds.settings(table.guild_id)).hints:
        raise RefusalError(
            tr("Hints are off for this server. `/rules` and `/learn` can still help.")
        )
