"""The short messages whose job is to make a phone buzz: pings, reminders and other notices."""

from collections.abc import Callable, Sequence

from bot.publishing.amendments import keeps_being_deleted
from bot.publishing.posts import CALL, PING, TABLE, MessageStates, dm
from bot.tables import clock
from bot.tables.model import Table
from cogs.delivery.desired import NO_MESSAGE, DesiredMessage
from cogs.messages.draft import Draft, Row
from cogs.messages.text import countdown, lines, names, paragraphs, place
from cogs.tables.headline import time_limit
from cogs.tables.news import Item, hand_item, personal_item, public_items
from cogs.tables.status import hand_button
from cogs.tables.trouble import deletion_text, obstacle_text
from games.words import in_language, tr


def _put_away(table: Table, posts: MessageStates) -> bool:
    """An old table whose posts were erased must not speak up again."""
    return not table.is_open and TABLE not in posts


def notice_for(table: Table, posts: MessageStates, seat: int) -> DesiredMessage:
    """Return the short DM for a seat that takes DMs."""
    if _put_away(table, posts):
        return NO_MESSAGE
    if table.clock.reminded and seat == table.waiting_for:
        return DesiredMessage(
            reminder_draft(table), f"reminder {table.clock.reminders}", repost=False
        )
    if table.status == "lobby" and keeps_being_deleted(posts[TABLE]):  # No hand can say so yet.
        return DesiredMessage(Draft(deletion_text(table)), "deleted", repost=False)
    item = personal_item(table)
    if item is None or table.seats[seat].user_id not in item.user_ids:
        return NO_MESSAGE
    draft = Draft(item.text, rows=[list(item.row)] if item.row else [])
    return DesiredMessage(draft, item.notification_key, repost=False)


def call_for(table: Table, posts: MessageStates, without_dms: Sequence[int]) -> DesiredMessage:
    """Return the channel's questions and news, with any for the seats that DMs do not reach."""
    items = (
        [] if _put_away(table, posts) else [*public_items(table), *_undelivered(table, without_dms)]
    )
    if not items:
        return NO_MESSAGE
    # Its key lists the items that it was sent for, and then those that it carried over.
    key = posts[CALL].announced
    told = key.replace(";", ",").split(",")
    if new := [item.notification_key for item in items if item.notification_key not in told]:
        old = [item.notification_key for item in items if item.notification_key in told]
        key = f"{','.join(new)};{','.join(old)}"
    sent_for = key.partition(";")[0].split(",")
    mentions = {
        each for item in items if item.notification_key in sent_for for each in item.user_ids
    }
    readers: dict[str, list[str]] = {}
    rows: list[Row] = []
    for item in items:
        readers.setdefault(item.text, []).extend(f"<@{each}>" for each in item.user_ids)
        if item.row and list(item.row) not in rows:
            rows.append(list(item.row))
    text = paragraphs(*(lines(text, " ".join(people)) for text, people in readers.items()))
    draft = Draft(text, rows=rows, mentions=sorted(mentions))
    return DesiredMessage(draft, key, repost=bool(rows) and table.is_open)


def _undelivered(table: Table, without_dms: Sequence[int]) -> list[Item]:
    item = personal_item(table) or hand_item(table)
    if item is None:
        return []
    missed = {table.seats[s].user_id for s in without_dms}
    user_ids = [each for each in item.user_ids if each in missed]
    return [item._replace(user_ids=user_ids)] if user_ids else []


def ping_for(
    table: Table, posts: MessageStates, takes_dms: Callable[[int], bool]
) -> DesiredMessage:
    """Return the channel's call to a player whom a DM will not reach."""
    if table.is_open and table.obstacles:
        with in_language(table.language):
            return DesiredMessage(Draft(obstacle_text(table)), " ".join(table.obstacles))
    if table.status != "playing":
        return NO_MESSAGE
    if table.solo and table.pace == "none":  # The only ping is the one that explains closed DMs.
        seat, key = table.people[0], "explanation"
        needed = table.seats[seat].by_dm and not takes_dms(seat)
    elif table.waiting_for is not None:
        seat = table.waiting_for
        key = f"turn {table.clock.called_on_turn}, reminder {table.clock.reminders}"
        needed = posts[dm(table.seats[seat].user_id or 0)].stuck or not takes_dms(seat)
    else:
        needed = False
    if not needed:
        return NO_MESSAGE
    own = table.seats[seat]
    refused = posts[dm(own.user_id or 0)].refused_at is not None
    explain = refused and dict(posts[PING].explained).get(seat, key) == key
    with in_language(own.language):
        draft = ping_draft(table, seat, explain)
    return DesiredMessage(draft, key, explains_to=seat if explain else None)


def _time_left(table: Table) -> str:
    if not table.clock.reminded or table.paused:
        return ""
    if table.clock.deadline is None:
        when = countdown(clock.held_up_at(table))
        return "⏰ " + tr("Unless you move, the others may take the win from {when}.", when=when)
    when = countdown(table.clock.deadline)
    return "⏰ " + tr("Your time runs out {when}, and then the autopilot moves.", when=when)


def _news(table: Table) -> str:
    limit = time_limit(table)
    time = tr("You have {time}.", time=limit) if limit else ""
    return f"{table.require_dealt().headline(names(table))} {time}".strip()


def ping_draft(table: Table, seat: int, explain: bool) -> Draft:
    user_id = table.seats[seat].user_id or 0
    text = lines(
        tr("{mention} your game is ready.", mention=f"<@{user_id}>")
        if table.solo and table.pace == "none"
        else lines(tr("{mention} it's your turn.", mention=f"<@{user_id}>"), _news(table)),
        _time_left(table),
        tr(
            "I can't DM you, so tap **My hand** to play here, where only you can see it. "
            "If you open your DMs, `/preferences hands:dm` brings them back."
        )
        if explain
        else "",
    )
    return Draft(text, rows=[hand_button(table.id)], mentions=[user_id])


def reminder_draft(table: Table) -> Draft:
    text = lines(tr("It's still your turn: {place}.", place=place(table)), _time_left(table))
    return Draft(text, rows=[hand_button(table.id)])
