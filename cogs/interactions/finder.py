"""Which table a slash command means."""

from bot.errors import RefusalError
from bot.services import Services
from bot.tables.model import Table
from games.registry import GAMES


async def find_table(
    services: Services,
    user_id: int,
    guild_id: int | None,
    channel_id: int,
    named: str | None,
    game: str | None = None,
    prefer_waiting: bool = True,
) -> Table:
    """The one named; else the channel's; else, in a DM, the only one that fits."""
    if named:
        table = next((t for t in await services.store.seated(user_id) if str(t.id) == named), None)
        if table is None:
            raise RefusalError("You have no seat at that table. Pick `table` from the list.")
    elif guild_id is not None:
        table = await services.store.open_in(channel_id)
        if table is None:
            raise RefusalError("There is no game here. Start one with `/play`, or see `/games`.")
    else:
        table = await _only_table(services, user_id, game, prefer_waiting)
    if game not in (None, table.game):
        raise RefusalError(f"That table is playing {table.rules.name}. Use `/{table.game}`.")
    return table


async def _only_table(
    services: Services, user_id: int, game: str | None, prefer_waiting: bool
) -> Table:
    tables = [t for t in await services.store.seated(user_id) if game in (None, t.game)]
    if not tables:
        name = f"{GAMES[game].name} " if game else ""
        raise RefusalError(f"You have no {name}game going. Start one with `/play`.")
    waiting = [table for table in tables if table.waiting_for == table.seat_of(user_id)]
    if prefer_waiting and waiting:
        tables = waiting
    elif game and len(tables) > 1:
        raise RefusalError("It's not your turn at any of your tables. `/games` lists them.")
    if len(tables) > 1:
        raise RefusalError(
            f"That could mean {len(tables)} of your tables. Say which with the `table` option."
        )
    return tables[0]
