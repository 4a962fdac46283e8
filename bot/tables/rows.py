"""Tables to and from their rows."""

import logging
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import orjson
import sqlalchemy as sa
from pydantic import TypeAdapter, ValidationError

from bot.errors import DamagedTableError, NewerTableError
from bot.publishing.posts import MessageStates
from bot.publishing.store import read_posts
from bot.tables import clock
from bot.tables.model import Table
from bot.tables.policy import Policy
from games.errors import NewerRecordError
from games.match import Match
from games.records import read_record, write_record
from games.registry import GAMES

log = logging.getLogger(__name__)

Policies = Sequence[type[Policy]]

_TABLE = TypeAdapter(Table)
_adapter_for: Callable[..., TypeAdapter[Policy]] = cache(TypeAdapter)
# A later version's row shows itself by a field, or a field's value, that is not known here.
_NEWER = ("unexpected_keyword_argument", "extra_forbidden", "literal_error")


def table_row(table: Table) -> dict[str, Any]:
    """Return the columns that any change may touch."""
    policy = table.policy
    details = {
        "game": table.game,
        "policy": {
            "kind": policy.kind,
            **_adapter_for(type(policy)).dump_python(policy, mode="json"),
        },
        **_TABLE.dump_python(table, mode="json"),
    }
    return {
        "version": table.version,
        "due_at": clock.due_at(table),
        "details": orjson.dumps(details).decode(),
        "record": orjson.dumps(write_record(table.match)).decode() if table.match else None,
    }


def status_row(table: Table) -> dict[str, Any]:
    return {
        "status": table.status,
        "open_channel_id": table.held_channel_id if table.is_open else None,
        "closed_at": None if table.is_open else table.touched_at,
    }


def seat_rows(table: Table) -> list[dict[str, Any]]:
    active = {s.user_id: table.is_open and s.presence != "left" for s in table.seats if s.user_id}
    return [
        {
            "table_id": table.id,
            "user_id": user_id,
            "active": active.get(user_id, False),
            "seated": user_id in active,
        }
        for user_id in (*active, *sorted(table.bystanders))
    ]


def read_row(
    row: sa.Row[Any], policies: Policies, known: Table | None = None
) -> tuple[Table, MessageStates]:
    """Read a stored table. One already `known` saves replaying its whole record."""
    try:
        posts = read_posts(row.posts)
        if known and known.version == row.version:
            return known, posts
        return _table(row, policies, known.match if known else None), posts
    except (ValueError, KeyError, TypeError) as error:
        if isinstance(error, NewerRecordError) or (
            isinstance(error, ValidationError) and any(e["type"] in _NEWER for e in error.errors())
        ):
            log.warning("table %d: is from a newer Birdtable", row.id)
            raise NewerTableError(row.id) from None
        # The message itself can quote a hand.
        log.warning("table %d: cannot be read (%s)", row.id, type(error).__name__)
        raise DamagedTableError(row.id) from None


def _table(row: sa.Row[Any], policies: Policies, known: Match | None) -> Table:
    details = {**orjson.loads(row.details)}
    rules, state = GAMES.get(details.pop("game")), {**details["policy"]}
    kind = {each.kind: each for each in policies}.get(state.pop("kind"))
    if rules is None or kind is None:
        raise NewerRecordError("the game or the policy is not known")
    details["policy"] = _adapter_for(kind).validate_python(state)
    match = read_record(row.record, known=known) if row.record else None
    table = _TABLE.validate_python(
        {**details, "rules": rules, "match": match, "version": row.version}
    )
    rules.options_model.model_validate(table.options.game)
    dealt = table.status in ("playing", "finished")
    if dealt and (match is None or match.players != len(table.seats)):
        raise ValueError("the record does not fit the table")
    return table
