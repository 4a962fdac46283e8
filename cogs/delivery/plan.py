"""Which messages a table should have, and a key for what each should show.

A message is sent or edited only when its key changes. Public keys are made of public facts.
"""

from hashlib import blake2b
from typing import Any, cast

from bot.tables import clock
from bot.tables.model import Table
from bot.tables.posts import (
    PING_SLOT,
    TABLE_SLOT,
    Post,
    Posts,
    dm_slot,
    panel_slot,
    reminder_slot,
)

NOTHING = "nothing"
_NO_POST = Post()


def digest(*facts: object) -> str:
    return blake2b(repr(facts).encode(), digest_size=10).hexdigest()


def table_key(table: Table) -> str:
    return digest(
        table.status,
        table.turns,
        table.host,
        [(s.name, s.presence, s.hints, s.rating) for s in table.seats],
        table.options.hints,
        table.deadline,
        (table.status == "lobby" or table.paused) and clock.expires_at(table),
        table.stop_votes,
        table.rematch_votes,
        table.rematch_until,
        table.rematched,
    )


def hand_key(table: Table, seat: int) -> str:
    own = table.seats[seat]
    if not table.is_open:
        return digest(table.status, table.rematch_votes, table.rematch_until, table.rematched)
    if own.presence != "here":
        return own.presence
    facts = (own.text_only, table.obstacle, table.unopposed)
    if seat == table.to_act:
        return digest(facts, table.step, table.deadline, table.options.hints)
    if table.solo:  # the one panel follows the computers' turns
        return digest(facts, table.turns)
    return digest(facts, cast(Any, table.require_dealt().view(seat)).hand)


def takes_dms(table: Table, posts: Posts, seat: int) -> bool:
    if table.guild_id is None:
        return True
    return table.seats[seat].by_dm and posts.get(dm_slot(seat), _NO_POST).refused_at is None


def pinged_seat(table: Table, posts: Posts) -> int | None:
    """Whom the channel must call, because a DM will not reach them."""
    if table.guild_id is None or table.status != "playing":
        return None
    if table.solo and table.pace == "none":  # no pings, bar the one that explains closed DMs
        (seat,) = table.people
        closed = table.seats[seat].by_dm and not takes_dms(table, posts, seat)
        return seat if closed else None
    waiting = table.waiting_for
    if waiting is None:
        return None
    failing = posts.get(dm_slot(waiting), _NO_POST).failures >= 2
    return waiting if failing or not takes_dms(table, posts, waiting) else None


def _ping_key(table: Table, posts: Posts) -> str:
    if table.is_open and table.obstacle:
        return digest(table.obstacle)
    seat = pinged_seat(table, posts)
    if seat is None:
        return NOTHING
    if table.solo and table.pace == "none":
        return "explanation"
    return digest(seat, table.called_on_turn, table.reminders)


def _dm_key(table: Table, posts: Posts, seat: int, now: float) -> str | None:
    post = posts.get(dm_slot(seat))
    if post is None and not table.is_open:
        return None
    if takes_dms(table, posts, seat):
        return hand_key(table, seat)
    if post and post.refused_at is not None:
        try_again = table.seats[seat].by_dm and now - post.refused_at >= clock.HOUR
        return hand_key(table, seat) if try_again and seat == table.waiting_for else None
    return NOTHING if post and post.has_controls else None


def wanted(table: Table, posts: Posts, now: float) -> dict[str, str]:
    """Most urgent first: the hand of the player to act, and last of all the table."""
    wants: dict[str, str] = {}
    seats = table.people if table.match else []
    for seat in sorted(seats, key=lambda index: index != table.to_act):
        if table.seats[seat].user_id is None:
            continue
        if key := _dm_key(table, posts, seat, now):
            wants[dm_slot(seat)] = key
        panel = posts.get(panel_slot(seat))
        if panel and panel.token and panel.token.expires_at > now:
            wants[panel_slot(seat)] = hand_key(table, seat)
        if table.reminded and seat == table.waiting_for and takes_dms(table, posts, seat):
            wants[reminder_slot(seat)] = str(table.reminders)
    if table.guild_id is None or table.ending == "gone":
        return wants
    ping = _ping_key(table, posts)
    if ping != NOTHING or PING_SLOT in posts:
        wants[PING_SLOT] = ping
    if table.is_open or TABLE_SLOT in posts:
        wants[TABLE_SLOT] = table_key(table)
    return wants
