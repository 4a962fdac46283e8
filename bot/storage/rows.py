"""Tables and posts to and from their rows."""

import logging
from dataclasses import replace
from typing import Any

import orjson
import sqlalchemy as sa
from pydantic import TypeAdapter

from bot.errors import UnreadableTableError
from bot.tables import clock
from bot.tables.model import Table
from bot.tables.posts import Post, Posts
from games.records import read_record, write_record

log = logging.getLogger(__name__)

_TABLE = TypeAdapter(Table)
_POSTS = TypeAdapter(dict[str, Post])


def table_row(table: Table) -> dict[str, Any]:
    """The columns that any change may touch."""
    return {
        "version": table.version,
        "due_at": clock.due_at(table),
        "details": _TABLE.dump_json(table).decode(),
        "record": orjson.dumps(write_record(table.match)).decode() if table.match else None,
    }


def status_row(table: Table) -> dict[str, Any]:
    return {
        "status": table.status,
        "open_channel_id": table.channel_id if table.is_open else None,
        "closed_at": None if table.is_open else table.touched_at,
    }


def seat_rows(table: Table) -> list[dict[str, Any]]:
    return [
        {
            "table_id": table.id,
            "user_id": seat.user_id,
            "active": table.is_open and seat.presence != "left",
        }
        for seat in table.seats
        if seat.user_id is not None
    ]


def posts_json(posts: Posts) -> str:
    return _POSTS.dump_json(dict(posts), exclude_defaults=True).decode()


def read_row(row: sa.Row[Any], known: Table | None = None) -> tuple[Table, Posts]:
    """A stored table. One already `known` at this version saves replaying its record."""
    try:
        posts = _POSTS.validate_json(row.posts)
        if known and known.version == row.version:
            return known, posts
        table = _TABLE.validate_json(row.details)
        match = read_record(row.record) if row.record else None
        dealt = table.status in ("playing", "finished")
        if table.rules and dealt and (match is None or match.players != len(table.seats)):
            raise ValueError("the record does not fit the table")
        return replace(table, match=match, version=row.version), posts
    except (ValueError, KeyError) as error:
        # The message itself can quote a hand.
        log.warning("table %d: cannot be read (%s)", row.id, type(error).__name__)
        raise UnreadableTableError(row.id) from None
