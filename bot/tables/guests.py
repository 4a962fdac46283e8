"""At a guest table the news of a turn may reach nobody, and then its clock must not run."""

from dataclasses import replace

from bot.tables import clock
from bot.tables.model import Table
from bot.tables.posts import Posts, notice, panel


def turn_occasion(table: Table) -> str:
    return f"turn {table.called_on_turn}"


def was_told(table: Table, posts: Posts) -> bool:
    """Whether the player to act has had this turn in their panel, a mention or a DM."""
    user_id = table.seats[table.to_act].user_id or 0 if table.to_act is not None else 0
    heard = (posts[panel(user_id)].announced, posts[notice(user_id)].announced)
    return turn_occasion(table) in heard


def with_clock_as_told(table: Table, posts: Posts, now: float) -> Table:
    if table.venue.bot_can_post:
        return table
    if not was_told(table, posts):
        return table if table.deadline is None else replace(table, deadline=None, reminded=False)
    wound = clock.wind(table, now)
    return wound if table.deadline is None and wound.deadline is not None else table
