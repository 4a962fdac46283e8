"""Who must be told what, apart from their hand and their turn."""

from bot.publishing.amendments import keeps_being_deleted
from bot.tables.model import Table
from bot.tables.posts import CALL, TABLE, Posts
from cogs.delivery.wanted import NOTHING, Wanted, takes_dms
from cogs.messages.calls import reminder_draft
from cogs.messages.draft import Draft, Row
from cogs.messages.news import Item, hand_item, personal_item, public_items
from cogs.messages.text import lines, paragraphs
from cogs.messages.trouble import deletion_text


def _put_away(table: Table, posts: Posts) -> bool:
    """An old table whose posts were erased must not speak up again."""
    return not table.is_open and TABLE not in posts


def notice_for(table: Table, posts: Posts, seat: int) -> Wanted:
    """The one short DM that this seat's person should have just now."""
    if not takes_dms(table, posts, seat) or _put_away(table, posts):
        return NOTHING
    if table.reminded and seat == table.waiting_for:
        return Wanted(reminder_draft(table), f"reminder {table.reminders}", repost=False)
    if table.status == "lobby" and keeps_being_deleted(posts[TABLE]):  # there is no hand to say so
        return Wanted(Draft(deletion_text(table)), "deleted", repost=False)
    item = personal_item(table)
    if item is None or table.seats[seat].user_id not in item.user_ids:
        return NOTHING
    draft = Draft(item.text, rows=[list(item.row)] if item.row else [])
    return Wanted(draft, item.occasion, repost=False)


def call_for(table: Table, posts: Posts) -> Wanted:
    """The one message in the channel that asks people for an answer, or tells them something."""
    items = [] if _put_away(table, posts) else [*public_items(table), *_undelivered(table, posts)]
    if not items:
        return NOTHING
    # Its occasion lists the items that it was sent for, and then those that it carried over.
    occasion = posts[CALL].announced
    told = occasion.replace(";", ",").split(",")
    if new := [item.occasion for item in items if item.occasion not in told]:
        old = [item.occasion for item in items if item.occasion in told]
        occasion = f"{','.join(new)};{','.join(old)}"
    sent_for = occasion.partition(";")[0].split(",")
    mentions = {each for item in items if item.occasion in sent_for for each in item.user_ids}
    readers: dict[str, list[str]] = {}
    rows: list[Row] = []
    for item in items:
        readers.setdefault(item.text, []).extend(f"<@{each}>" for each in item.user_ids)
        if item.row and list(item.row) not in rows:
            rows.append(list(item.row))
    text = paragraphs(*(lines(text, " ".join(people)) for text, people in readers.items()))
    draft = Draft(text, rows=rows, mentions=sorted(mentions))
    return Wanted(draft, occasion, repost=bool(rows) and table.is_open)


def _undelivered(table: Table, posts: Posts) -> list[Item]:
    """News for people whom a DM will not reach."""
    item = personal_item(table) or hand_item(table)
    if item is None:
        return []
    missed = {table.seats[s].user_id for s in table.people if not takes_dms(table, posts, s)}
    user_ids = [each for each in item.user_ids if each in missed]
    return [item._replace(user_ids=user_ids)] if user_ids else []
