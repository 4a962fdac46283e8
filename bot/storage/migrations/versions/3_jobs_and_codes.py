"""Jobs. In tables' JSON: venues, games' own options, typed posts, and codes in place of English."""

import json
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "3"
down_revision = "2"

Id = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
_TABLES = sa.table("tables", sa.column("id", Id), sa.column("details"), sa.column("posts"))
_PERMISSIONS = {
    "View Channel": "view_channel",
    "Send Messages in Threads": "send_messages_in_threads",
    "Send Messages": "send_messages",
    "Create Public Threads": "create_public_threads",
    "Embed Links": "embed_links",
    "Attach Files": "attach_files",
}
_KEPT = ("channel_id", "message_id", "sent_at", "sends", "token", "failures", "retry_at")


def upgrade() -> None:
    op.create_table(
        "jobs",
        sa.Column("id", Id, primary_key=True),
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("subject", Id, nullable=False),
        sa.Column("due_at", sa.Double, nullable=False),
        sa.Column("requests", sa.Integer, nullable=False),
    )
    op.create_index("jobs_once", "jobs", ["kind", "subject"], unique=True)
    op.create_index("jobs_due", "jobs", ["due_at"])
    connection, after = op.get_bind(), -1
    batch = sa.select(_TABLES).order_by(_TABLES.c.id).limit(1000)
    update = sa.update(_TABLES).where(_TABLES.c.id == sa.bindparam("table_id"))
    while rows := connection.execute(batch.where(_TABLES.c.id > after)).all():
        after = rows[-1].id
        if converted := [each for row in rows if (each := _converted(row))]:
            connection.execute(update, converted)


def _converted(row: sa.Row[Any]) -> dict[str, Any] | None:
    try:
        details = _details(json.loads(row.details))
        posts = _posts(json.loads(row.posts), details)
    except (ValueError, LookupError, TypeError, AttributeError):
        return None  # a damaged row stays as it is, and stops no other
    return {"table_id": row.id, "details": json.dumps(details), "posts": json.dumps(posts)}


def _details(table: dict[str, Any]) -> dict[str, Any]:
    guild_id = table.pop("guild_id")
    kind = "dm" if guild_id is None else "server"
    table["venue"] = {"kind": kind, "channel_id": table.pop("channel_id"), "guild_id": guild_id}
    hands = table["options"].pop("hands", 1)
    table["options"].pop("refill_side", None)  # never read: the record holds it
    table["options"]["game"] = {"hands": hands} if hands > 1 else {}
    table["obstacles"] = _obstacles(table.pop("obstacle", None))
    table.pop("take_backs", None)
    for seat in table["seats"]:
        if seat.get("user_id") is None:  # a computer, or someone forgotten
            seat["name"] = ""
    return table


def _obstacles(english: str | None) -> list[str]:
    if english is None:
        return []
    if "locked" in english:
        return ["locked"]
    found = [code for name, code in _PERMISSIONS.items() if name in english]
    if "view_channel" in found and len(found) > 1:
        return ["no_access"]
    return found[:1] if "send_messages_in_threads" in found else found


def _posts(old: dict[str, Any], table: dict[str, Any]) -> dict[str, Any]:
    new: dict[str, Any] = {}
    for slot, was in old.items():
        role, _, seat = slot.partition(":")
        user_id = table["seats"][int(seat)].get("user_id") if seat else 0
        post = {key: was[key] for key in _KEPT if key in was}
        turn = was.get("turn", -1)
        if role == "table" and was.get("buried"):
            post["buried_on_turn"] = turn
        elif role == "dm":
            post["refused_at"] = was.get("refused_at")
            post["announced"] = {-1: "", -2: "end", -3: "away"}.get(turn, f"turn {turn}")
        elif role == "ping":
            post["explained"] = [[each, ""] for each in was.get("explained", ())]
            turn, reminders = table["called_on_turn"], table.get("reminders", 0)
            post["announced"] = f"turn {turn}, reminder {reminders}"
        elif role == "reminder":
            role, post["announced"] = "notice", f"reminder {was.get('shows')}"
        if user_id is not None:
            new.setdefault(role, {})[str(user_id)] = post
    return new
