"""Who must be told what, apart from their hand and their turn."""

from bot.publishing.amendments import keeps_being_deleted
from bot.tables.model import Table
from bot.tables.posts import TABLE, Posts
from cogs.delivery.wanted import NOTHING, Wanted, takes_dms
from cogs.messages.calls import reminder_draft
from cogs.messages.draft import Draft
from cogs.messages.trouble import deletion_text


def notice_for(table: Table, posts: Posts, seat: int) -> Wanted:
    """The one short DM that this seat's person should have just now."""
    if not takes_dms(table, posts, seat):
        return NOTHING
    if table.reminded and seat == table.waiting_for:
        return Wanted(reminder_draft(table), f"reminder {table.reminders}", repost=False)
    if table.status == "lobby" and keeps_being_deleted(posts[TABLE]):  # there is no hand to say so
        return Wanted(Draft(deletion_text(table)), "deleted", repost=False)
    return NOTHING


def call_for(table: Table, posts: Posts) -> Wanted:
    """The one message in the channel that asks people for an answer."""
    return NOTHING
