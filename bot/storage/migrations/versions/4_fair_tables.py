"""Members by server, and the facts that ratings depend on. In tables' JSON: stakes and votes."""

import json
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "4"
down_revision = "3"

Id = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
_TABLES = sa.table("tables", sa.column("id", Id), sa.column("details"))
_MEMBERS = sa.table(
    "members", sa.column("guild_id", Id), sa.column("user_id", Id), sa.column("name")
)


def _flag(name: str, default: bool = False) -> sa.Column[bool]:
    unless_set = sa.true() if default else sa.false()
    return sa.Column(name, sa.Boolean, nullable=False, server_default=unless_set)


def upgrade() -> None:
    op.add_column("seats", _flag("seated", True))
    for name in ("gone", "early", "tournament", "voided"):
        op.add_column("results", _flag(name))
    op.add_column("results", sa.Column("ended_at", sa.Double))
    op.execute(
        "UPDATE results SET ended_at = (SELECT closed_at FROM tables WHERE id = results.table_id)"
    )
    op.create_table(
        "members",
        sa.Column("guild_id", Id, primary_key=True),
        sa.Column("user_id", Id, primary_key=True),
        sa.Column("name", sa.Text, nullable=False, server_default=""),
        sa.Column("handle", sa.Text, nullable=False, server_default=""),
        _flag("present", True),
        sa.Column("checked_at", sa.Double),
        _flag("barred"),
    )
    op.create_index("members_user", "members", ["user_id"])
    connection, after = op.get_bind(), -1
    players = "SELECT DISTINCT guild_id, user_id FROM results WHERE guild_id > 0 AND user_id > 0"
    names = {(row.guild_id, row.user_id): "" for row in connection.execute(sa.text(players))}
    unrated = {
        row.id
        for row in connection.execute(sa.text("SELECT id, settings FROM guilds"))
        if not json.loads(row.settings).get("ratings", True)
    }
    batch = sa.select(_TABLES).order_by(_TABLES.c.id).limit(1000)
    update = sa.update(_TABLES).where(_TABLES.c.id == sa.bindparam("table_id"))
    while rows := connection.execute(batch.where(_TABLES.c.id > after)).all():
        after, converted = rows[-1].id, []
        for row in rows:
            try:
                table = _details(json.loads(row.details), unrated)
                names |= _names(table)
            except (ValueError, LookupError, TypeError, AttributeError):
                continue  # a damaged row stays as it is, and stops no other
            converted.append({"table_id": row.id, "details": json.dumps(table)})
        if converted:
            connection.execute(update, converted)
    if names:
        known = [{"guild_id": g, "user_id": u, "name": name} for (g, u), name in names.items()]
        connection.execute(sa.insert(_MEMBERS), known)


def _names(table: dict[str, Any]) -> dict[tuple[int, int], str]:
    guild_id = table["venue"]["guild_id"]
    people = (seat for seat in table["seats"] if guild_id and seat.get("user_id"))
    return {(guild_id, seat["user_id"]): seat["name"] for seat in people}


def _details(table: dict[str, Any], unrated: set[int]) -> dict[str, Any]:
    seats, venue = table["seats"], table["venue"]
    if venue["guild_id"] in unrated:
        table["casual_because"] = "ratings_off"
    if table["status"] == "playing":
        helped = table.get("hint") or any(seat.get("level") or seat.get("hints") for seat in seats)
        table["rated"] = venue["kind"] == "server" and not (helped or venue["guild_id"] in unrated)
        if table["rated"]:
            table["options"]["hints"] = False
    else:
        table["rated"] = any(seat.get("rating") for seat in seats)
    agreed, turn = table.pop("stop_votes", ()), table.pop("stop_asked_on_turn", 0)
    if agreed and table["status"] in ("lobby", "playing"):
        table["notices"] = 1
        table["vote"] = {"question": "stop", "number": 1, "turn": turn, "agreed": agreed}
    return table
